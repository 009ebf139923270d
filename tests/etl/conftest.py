import pytest

from etl.spark import spark_session


@pytest.fixture(scope="session")
def spark():
    """The one local session of the test run, which commands called in this process use too."""
    return spark_session()
