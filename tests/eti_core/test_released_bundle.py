"""The first released bundle gives what the code of that release made of it.

`released-bundle` has the models that have been replaced since. The others are still the shipped ones, and
must be added to the folder before they are replaced too.
"""

import json
import shutil
from pathlib import Path

import pytest

import eti_core
from eti_core.bundle import SHIPPED, Bundle

STORED = Path(__file__).with_name("released-bundle")


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = shutil.copytree(STORED, tmp_path_factory.mktemp("released") / "bundle")
    for name in Bundle.open(folder).models:
        if not (folder / name).exists():
            (folder / name).symlink_to(SHIPPED / name)
    return Bundle.open(folder)


def test_it_is_whole_and_keeps_the_identity_that_warehouses_have_stored(bundle):
    bundle.check()
    assert (bundle.parser_id, bundle.extractor_id, bundle.notices()) == (
        "7c80451a25a15c33",
        "4f6d6f93c05ecfb4",
        [],
    )


def test_it_finds_the_same_rows(bundle):
    tables = eti_core.load(bundle.path).annotate((STORED / "text.txt").read_text())
    for name, expected in json.loads((STORED / "expected.json").read_text()).items():
        rows = tables[name].to_pylist()
        assert [[r["start_char"], r["end_char"], r.get("type")] for r in rows] == [e[:3] for e in expected]
        assert [r["confidence"] for r in rows] == pytest.approx([e[3] for e in expected], abs=1e-3)
