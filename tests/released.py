"""What released versions stored. The fixtures have the manifests, and git's history has the weights."""

import hashlib
import json
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

from eti_core.bundle import SHIPPED
from eti_core.layers import BLOCKED
from eti_core.tables import CLAIMS, MENTIONS

ROOT = Path(__file__).parents[1]
COMMITS = {1: "550a64b", 2: "1b50183"}
"""By format, a commit that has its fixtures' weights."""
RELEASED = [table for table in BLOCKED if table not in (MENTIONS, CLAIMS)]
"""Format 1's tables that describe citations."""


def fill_in_weights(bundle):
    """Add the files that a manifest lists and its folder lacks. Shipped ones need no git."""
    manifest = json.loads((bundle / "manifest.json").read_bytes())
    for name, entry in manifest["models"].items():
        for file, checksum in entry["model"]["checksums"].items():
            if not (path := bundle / name / file).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                if checksum in _shipped():
                    shutil.copyfile(_shipped()[checksum], path)
                else:
                    path.write_bytes(
                        from_history(f"eti_core/models/{name}/{file}", manifest["format_version"])
                    )
    return bundle


@cache
def from_history(path, format=1):
    shown = subprocess.run(["git", "show", f"{COMMITS[format]}:{path}"], cwd=ROOT, capture_output=True)
    if shown.returncode:
        pytest.skip(f"the released weights are in commit {COMMITS[format]}, which this clone lacks")
    return shown.stdout


def unpack_format_1(folder):
    """Gives `warehouse`, its `feed`, and `database.sql`. tests/etl/test_format.py says what they hold."""
    return _unpack("format-1-shipped.zip", folder)


def unpack_format_2(folder):
    """Gives the same three. tests/etl/test_format_2.py says what they hold."""
    return _unpack("format-2.zip", folder)


def _unpack(archive, folder):
    shutil.unpack_archive(ROOT / "tests/etl" / archive, folder)
    return fill_in_weights(*(folder / "warehouse/_state/models").iterdir())


@cache
def _shipped():
    """By checksum."""
    return {hashlib.sha256(p.read_bytes()).hexdigest(): p for p in SHIPPED.rglob("*") if p.is_file()}
