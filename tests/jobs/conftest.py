import runpy

import pytest

from jobs.build_bundle.recipe import ORTHOLOGS
from jobs.cli import main


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The warehouse that `eti run` makes of the built-in sample. No test changes it."""
    warehouse = tmp_path_factory.mktemp("sample") / "my warehouse"
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["run", "--out", str(warehouse)])
    return warehouse


@pytest.fixture(scope="session")
def orthologs(shared):
    """The options with which the shipped bundle is scored by identifier."""
    return [f"--orthologs={shared / 'data' / table}" for table in ORTHOLOGS]


@pytest.fixture(scope="session")
def score_knowledge(shared):
    """The independent scorer of mentions and claims. In this process, it imports and reads nothing twice."""
    scorer = runpy.run_path(shared / "tools/score_knowledge.py")

    def score(corpus, models=None):
        if corpus.is_dir():
            return scorer["score_drugprot"](corpus, models)
        return scorer["score_pubtator"](corpus, models, None)

    return score
