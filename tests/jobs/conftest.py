import pytest

from jobs.cli import main


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The warehouse that `eti run` makes of the built-in sample. No test changes it."""
    warehouse = tmp_path_factory.mktemp("sample") / "my warehouse"
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["run", "--out", str(warehouse)])
    return warehouse
