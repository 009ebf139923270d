"""Whatever write a run dies at, every file is whole and the same command finishes the job."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from eti_core.bundle import Bundle
from eti_core.errors import EtiError
from eti_core.layers import BLOCKED
from etl.errors import TryLater
from etl.files.storage import Storage
from etl.postgres.database import Database
from etl.warehouse import journal, layout
from etl.warehouse.models import describe
from etl.warehouse.snapshot import Warehouse
from etl.warehouse.status import status_of
from tests.etl.builders import article, deletion, publish, toy_bundle
from tests.etl.failures import Killed, clone, crashes, failing_from, folders_in
from tests.etl.postgres import assert_equal


def assert_whole(site):
    """Reads every file of every table."""
    for table in BLOCKED:
        keys = site.rows(table.name, *(table.key or ["pmid"]))
        assert len(keys) == len(set(keys))


@pytest.fixture
def update(site, feed, tmp_path):
    """`site` holds a baseline, and the feed has an update to it. Gives a warehouse that has applied both."""
    publish(feed, "baseline/26n0001", article(1, abstract="VEGF binds."), article(2), article(11))
    site.nightly(feed)
    publish(feed, "updatefiles/26n0002", article(1, abstract="It binds."), article(3), deletion(11), "<Bad/>")
    finished = clone(site, tmp_path / "finished")
    finished.nightly(feed)
    return finished


def test_a_failure_at_each_write_of_an_update(site, feed, update, new_location):
    before, after = site.contents(), update.contents()
    outcomes = set()
    for crashed, write in crashes(site, new_location, lambda s: s.nightly(feed)):
        status = status_of(crashed.storage)
        committed = status.unfinished_commit or status.inputs == 2
        if status.unfinished_commit:
            assert_whole(crashed)
            with pytest.raises(TryLater, match="middle of a commit"):
                Warehouse.open(crashed.storage)
        else:
            assert crashed.contents() == (after if committed else before), write

        assert crashed.nightly(feed).get("parsed", 0) == (0 if committed else 2), write
        assert crashed.contents() == after, write
        assert crashed.rows("changes", "pmid", "change") == update.rows("changes", "pmid", "change")
        assert crashed.rows("rejects") == update.rows("rejects")
        assert (crashed.storage / layout.STAGING).files() == []
        outcomes.add((committed, status.unfinished_commit))
    assert outcomes == {(False, False), (True, True), (True, False)}


def test_a_failure_at_each_write_of_a_first_load_and_of_its_recovery(site, feed, tmp_path):
    publish(feed, "baseline/26n0001", article(1, abstract="VEGF binds."))
    for crashed, write in crashes(site, folders_in(tmp_path), lambda s: s.nightly(feed)):
        with failing_from(2, Killed()):
            crashed.nightly(feed)
        crashed.nightly(feed)
        found = crashed.rows("triggers", "text"), crashed.rows("changes", "pmid")
        assert found == (["VEGF binds."], [1]), write


def test_new_models_arrive_whole_or_not_at_all(site, feed, update, tmp_path):
    new = toy_bundle(tmp_path / "new", parser="second")
    for crashed, write in crashes(site, folders_in(tmp_path), lambda s: s.run(bundle=new, stages=())):
        crashed.run(stages=())
        [stored] = map(Bundle.open, (crashed.location / layout.MODELS).iterdir())
        assert describe(stored).digest == status_of(crashed.storage).models["digest"], write


def test_a_full_disk_is_one_line_and_is_recorded(site, feed, update, monkeypatch):
    def create(storage, path, real=Storage.create):
        return (
            storage.filesystem.open_output_stream("/dev/full") if "sentences" in path else real(storage, path)
        )

    if not Path("/dev/full").exists():
        pytest.skip("no /dev/full")
    monkeypatch.setattr(Storage, "create", create)
    with pytest.raises(EtiError, match=r"^Storage failed: .*No space left on device$"):
        site.nightly(feed)
    assert "No space left" in status_of(site.storage).last_run.error
    assert (site.storage / layout.STAGING).files() == []


def test_a_commit_whose_staged_files_were_removed_is_not_passed_over(site, feed, update, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(journal, "_carry_out", lambda *_: 1 / 0)
        site.nightly(feed)
    site.storage.discard(layout.STAGING)
    with pytest.raises(EtiError, match="Cannot finish an interrupted commit"):
        site.nightly(feed)


def test_no_commit_begins_without_all_of_its_files(site):
    here, elsewhere = f"{layout.STAGING}/task/here", f"{layout.STAGING}/task/elsewhere"
    site.storage.write(here, b"rows")
    assert [step.size for step in journal.prepare(site.storage, {"a": here, "b": None}).steps] == [4, None]
    with pytest.raises(EtiError, match=f"The driver cannot see .*{elsewhere}"):
        journal.prepare(site.storage, {"a": here, "b": elsewhere})


VICTIM = """
import os, signal, sys
from etl.files.storage import Storage
from etl.warehouse import lock
from tests.etl.builders import Site

def move(storage, source, target, real=Storage.move):
    real(storage, source, target)
    if target.startswith("documents/"):
        os.kill(os.getpid(), signal.SIGKILL)

Storage.move, lock.LEASE_SECONDS = move, 6
Site(sys.argv[1], None).nightly(sys.argv[2])
"""


def test_after_kill_9_in_a_commit_the_next_run_takes_over_and_postgres_matches(
    site, feed, update, new_location, dsn
):
    crashed = clone(site, new_location())
    crashed.nightly(feed, max_files=0, database=Database(dsn))
    command = [sys.executable, "-c", VICTIM, str(crashed.location), str(feed)]
    assert subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == -signal.SIGKILL
    status = status_of(crashed.storage)
    assert (status.unfinished_commit, status.last_run_state) == (True, "killed")
    assert_whole(crashed)
    assert crashed.nightly(feed, database=Database(dsn)) == {"sent": 3}
    assert crashed.contents() == update.contents()
    assert_equal(dsn, crashed)
