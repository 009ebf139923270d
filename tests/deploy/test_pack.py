"""tests/etl/test_standalone.py runs a job from what the script packs."""

import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

from deploy import pack

SCRIPT = Path(__file__).parents[2] / "deploy/pack.py"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["eti.tar"], "must end in .tar.gz"),
        (["eti.tar.gz", "--link", "--models", "."], "is not a model bundle"),
        (["eti.tar.gz"], "needs micromamba, mamba or conda" if sys.platform == "linux" else "on Linux"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_the_last_archive_alone(tmp_path, arguments, message):
    (tmp_path / "eti.tar.gz").write_text("the last one")
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": ""}, "capture_output": True, "text": True}
    done = subprocess.run([sys.executable, SCRIPT, *arguments], **options)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and message in line
    assert [path.read_text() for path in tmp_path.iterdir()] == ["the last one"]


def test_the_libraries_are_those_that_running_needs():
    names = {library.name.lower() for library in pack.required()}
    assert {"pyarrow", "botocore", "psycopg-binary"} <= names  # Direct, indirect, and through an extra.
    assert not names & {"eti", "torch", "pyspark", "py4j", "pytest", "mypy"}


def test_a_copied_library_runs_from_wherever_it_is_unpacked_without_being_compiled_again(tmp_path):
    for name in ("prefix", "elsewhere"):
        (tmp_path / name).mkdir()
    files = pack.library_files(metadata.distribution("murmurhash"))
    pack.write(tmp_path / "eti.tar.gz", tmp_path / "prefix", files)
    subprocess.run(["tar", "xzf", tmp_path / "eti.tar.gz"], cwd=tmp_path / "elsewhere", check=True)
    site = tmp_path / "elsewhere" / pack.SITE
    command = [sys.executable, "-ESBv", "-c", "import murmurhash; print(murmurhash.hash('foo'))"]
    done = subprocess.run(command, cwd=site, capture_output=True, text=True)
    assert done.stdout == "-156908512\n"  # MurmurHash3's value for it.
    assert f".pyc matches {site}/murmurhash/__init__.py" in done.stderr
