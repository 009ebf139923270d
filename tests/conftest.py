import os
from pathlib import Path

import pytest
from hypothesis import settings

from eti_core.bundle import Bundle
from eti_core.layers import LAYERS
from eti_core.parser import Parser
from eti_core.parses.batch import Batch
from eti_core.pipeline import run_layers
from eti_core.tables import ENTITIES, SENTENCES
from jobs.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

LONGEST_FIRST = (
    "tests/jobs/test_shipped_accuracy.py",
    "tests/etl/test_standalone.py",
    "tests/deploy/",
    "tests/etl/test_",
    "tests/jobs/",
    "tests/etl/",
    "",
)


def pytest_collection_modifyitems(items):
    """Processes take whole files in this order. With the short ones last, none waits long for another."""
    items.sort(key=lambda item: [item.nodeid.startswith(start) for start in LONGEST_FIRST].index(True))


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and independent scorers, which lies beside the checkout or nowhere."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"no corpora in {folder}")
    return folder


@pytest.fixture(scope="session")
def shipped_parser():
    return Parser.load(Bundle.open())


@pytest.fixture(scope="session")
def shipped_extract():
    """Runs the layers that need only parses, and gives their tables by name."""
    steps = {layer: layer.load(Bundle.open()) for layer in LAYERS if layer.name in ("events", "discourse")}

    def extract(parses):
        batch = Batch([], {SENTENCES: parses.sentences, ENTITIES: parses.entities})
        return {table.name: rows for table, rows in run_layers(steps, batch).items()}

    return extract


@pytest.fixture
def run_eti(capsys):
    """Run the `eti` command in this process, and return its status, standard output and standard error."""

    def run(*args):
        with pytest.raises(SystemExit) as stopped:
            main([str(arg) for arg in args])
        return stopped.value.code, *capsys.readouterr()

    return run
