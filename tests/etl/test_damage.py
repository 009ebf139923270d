"""Files that are lost, cut short, altered or put back from a backup: noticing them, and mending them."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from eti_core.bundle import Bundle
from eti_core.errors import EtiError
from eti_core.layers import LAYERS, TABLES
from eti_core.tables import EVENT_LINKS
from etl.errors import TryLater
from etl.files.seals import Damaged
from etl.files.storage import Storage
from etl.postgres.database import Database
from etl.postgres.sync import synchronise
from etl.repair.verify import verify
from etl.stages.copy import copy
from etl.warehouse import layout
from etl.warehouse.run import start_run
from etl.warehouse.snapshot import Warehouse
from etl.warehouse.status import status_of
from tests.etl.builders import NoCluster, OneProcess, Site, article, deletion, publish, toy_bundle, xml_file
from tests.etl.failures import clone, crashes, flipped, folders_in
from tests.etl.postgres import assert_equal, query
from tests.etl.servers import HOST, free_ports
from tests.released import RELEASED, unpack_format_1

DOCUMENTS, LEDGER = "documents/block-000001.parquet", layout.ledger_file(1)
SENTENCES = "sentences/block-000001.parquet"
HARMS = ["delete", "truncate", "flip", "roll back"]


def finding(pmid, title="Seen.", **more):
    return article(pmid, title, f"AKT binds {title}", **more)


@dataclass
class History:
    """Two nights and a file of the user's own. `yesterday` is a backup from between the nights."""

    folder: Path
    bundle: Bundle

    @property
    def feed(self):
        return self.folder / "feed"

    def site(self, place):
        shutil.copytree(self.folder / "today", place)
        return Site(place, self.bundle)

    def restore(self, site, *paths):
        for path in paths:
            shutil.copyfile(self.folder / "yesterday" / path, site.location / path)

    def carry_on(self, site):
        """Its rows after inputs that only a sound ledger gets right: an older file, and a deleted version."""
        site.run(self.folder / "late")
        return site.contents()


@pytest.fixture(scope="module")
def made(tmp_path_factory, toy_models):
    history = History(tmp_path_factory.mktemp("history"), toy_models)
    folder, feed, site = history.folder, history.feed, Site(history.folder / "today", toy_models)
    publish(feed, "baseline/26n0001", *map(finding, (1, 11, 12, 13, 14, 15)), "<Bad/>")
    publish(feed, "baseline/26n0003", finding(21), finding(13, "Second.", version=2))
    site.nightly(feed)
    shutil.copytree(site.location, folder / "yesterday")
    site.run(xml_file(folder / "mine.xml", finding(16, "Mine.")))
    publish(feed, "updatefiles/26n0004", finding(11, "Sown."), deletion(12), deletion(21), finding(15))
    site.nightly(feed)
    xml_file(folder / "late/pubmed26n0002.xml", *(finding(n, "Older.") for n in (1, 11, 12, 15, 21)))
    xml_file(folder / "late/pubmed26n0005.xml", deletion(13, version=2))
    return folder


@pytest.fixture
def history(made, toy_models):
    return History(made, toy_models)


@pytest.fixture
def site(history, tmp_path):
    return history.site(tmp_path / "my warehouse")


def all_rows(site):
    return site.contents(), site.rows("changes"), site.rows("rejects")


def files(site):
    return {path: site.storage.read(path) for path in site.storage.files()}


def remove(site, *paths):
    for path in paths:
        (site.location / path).unlink()


def flip(site, path, bit=8 * 40):
    site.storage.write(path, flipped(site.storage.read(path), bit))


@pytest.mark.parametrize("harm", HARMS)
def test_any_one_file_is_named_and_then_mended_or_asked_for(history, site, tmp_path, harm):
    random, yesterday = Random(harm), files(Site(history.folder / "yesterday", None))
    today, expected = files(site), all_rows(site)
    later = history.carry_on(site)
    paths = [path for path in today if path != layout.LOCK and not path.startswith(layout.RUNS)]
    if harm == "roll back":
        paths = [path for path in yesterday if yesterday[path] != today.get(path)]
    kinds = {}
    for path in random.sample(paths, len(paths)):
        kinds.setdefault(path if path.startswith(("documents", "_state/l", "_state/w")) else path[:8], path)

    for number, path in enumerate(kinds.values()):
        hurt = history.site(tmp_path / str(number))
        match harm:
            case "delete":
                remove(hurt, path)
            case "truncate":
                hurt.storage.write(path, today[path][: random.randrange(len(today[path]))])
            case "flip":
                flip(hurt, path, random.randrange(8 * len(today[path])))
            case "roll back":
                history.restore(hurt, path)
        assert list(hurt.verify()) == [path]
        if harm != "flip" and not path.startswith(("documents", "_state/l", "_state/w")):
            continue  # Nothing is saved of the other files, so how they were harmed is all one to a repair.
        if path.startswith("changes") and path != "changes/run-000000-000000.parquet":
            with pytest.raises(EtiError, match=f"{path} .* Restore it from any backup"):
                hurt.repair()
            hurt.storage.write(path, today[path])
        else:
            hurt.repair(bundle=history.bundle)
        assert (hurt.verify(), all_rows(hurt)) == ({}, expected), path
        assert history.carry_on(hurt) == later, path


def test_a_whole_block_from_a_backup_is_refused_and_then_made_again(history, site, tmp_path, dsn):
    synchronise(Warehouse.open(history.folder / "yesterday"), Database(dsn))
    expected, later = all_rows(site), history.carry_on(history.site(tmp_path / "sound"))
    paths = [path for path in site.storage.files() if path.endswith("block-000001.parquet")]
    history.restore(site, *paths)
    with pytest.raises(Damaged, match=r"block-000001\.parquet is damaged.* Run `eti verify '.*' --repair`"):
        history.carry_on(site)
    assert sorted(site.verify()) == paths
    site.repair()
    assert all_rows(site) == expected
    synchronise(Warehouse.open(site.storage), Database(dsn))
    assert_equal(dsn, site)
    assert history.carry_on(site) == later


@pytest.mark.parametrize("path", [DOCUMENTS, LEDGER, SENTENCES])
def test_no_run_builds_on_a_flipped_bit_or_sends_it_on(site, tmp_path, dsn, path):
    page = pq.read_metadata(site.location / path).row_group(0).column(0)
    flip(site, path, 8 * (page.data_page_offset - 1))
    before = site.versions()
    for use in (
        lambda: site.run(xml_file(tmp_path / "new.xml", finding(17))),
        lambda: synchronise(Warehouse.open(site.storage), Database(dsn)),
        lambda: copy(OneProcess(), Warehouse.open(site.storage), Site(tmp_path / "copy", None).storage, 5),
    ):
        with pytest.raises(Damaged, match=f"{path} is damaged"):
            use()
    assert (site.versions(), query(dsn, "SELECT pmid FROM documents")) == (before, [(1,)])


def test_a_quiet_night_and_the_status_notice_a_lost_file(history, site):
    rows, success = status_of(site.storage).rows, status_of(site.storage).last_success_at
    remove(site, "triggers/block-000001.parquet")
    with pytest.raises(Damaged, match=r"triggers/block-000001\.parquet is missing"):
        site.nightly(history.feed, cluster=NoCluster())
    status = status_of(site.storage)
    assert list(status.damaged) == ["triggers/block-000001.parquet"]
    assert status.rows["triggers"] == len(site.rows("triggers")) < rows["triggers"]

    assert "parsed" not in site.repair()
    status = status_of(site.storage)
    assert (status.rows, status.damaged, status.last_success_at) == (rows, {}, success)


def test_a_reader_does_not_take_a_commit_for_damage(history, site):
    warehouse = Warehouse.open(site.storage)
    history.carry_on(site)
    with pytest.raises(TryLater, match="was updated while it was being read"):
        warehouse.ledger(1)


@pytest.mark.parametrize("content", [b"", b"{}", b"[]", b'{"format": 7}', b"\xff"])
def test_a_damaged_record_of_a_run_stops_nothing(history, site, content):
    site.storage.write(layout.run_file(3), content)
    assert status_of(site.storage).last_run.id == 2
    site.nightly(history.feed, cluster=NoCluster())
    assert status_of(site.storage).last_run.id == 4
    assert list(site.verify()) == [layout.run_file(3)]
    site.repair()
    assert site.verify() == {}


def test_no_command_writes_on_a_manifest_that_is_lost_or_old(history, site):
    for harm in (lambda: history.restore(site, layout.MANIFEST), lambda: remove(site, layout.MANIFEST)):
        harm()
        before = files(site)
        with pytest.raises(Damaged, match=r"warehouse\.json is (missing|damaged).* Run `eti verify"):
            site.nightly(history.feed)
        assert files(site) == before
    site.storage.write(layout.SPARE, b"")
    with pytest.raises(Damaged, match=r"no sound copy of it\. Restore the warehouse from a backup"):
        site.repair()


def test_a_later_releases_manifest_is_not_taken_for_a_damaged_one(site):
    later = Warehouse.open(site.storage).manifest.model_copy(update={"format": 9}).dump()
    site.storage.write(layout.MANIFEST, later)
    with pytest.raises(EtiError, match=r"Upgrade ETI\.$"):
        site.repair()
    assert site.storage.read(layout.MANIFEST) == later


def test_a_stray_file_is_set_aside_and_not_deleted(site):
    shutil.copyfile(site.location / DOCUMENTS, site.location / "documents/block-000001 copy.parquet")
    (site.location / "documents/.DS_Store").touch()
    assert list(site.verify()) == ["documents/block-000001 copy.parquet"]
    site.repair()
    [kept] = (site.location / layout.SET_ASIDE).rglob("*.parquet")
    assert (site.verify(), kept.read_bytes()) == ({}, site.storage.read(DOCUMENTS))


@pytest.fixture
def moved(toy_models, tmp_path):
    """A warehouse whose inputs are no longer where they were."""
    site = Site(tmp_path / "warehouse", toy_models)
    publish(tmp_path / "was", "baseline/26n0001", finding(1), finding(11))
    publish(tmp_path / "was", "baseline/26n0002", finding(21))
    site.nightly(tmp_path / "was")
    site.run(xml_file(tmp_path / "was/mine.xml", finding(12)))
    (tmp_path / "was").rename(tmp_path / "is")
    (tmp_path / "is/mine.xml").rename(tmp_path / "is/renamed.xml")
    return site


@pytest.mark.parametrize("lost", [[DOCUMENTS], [LEDGER], [DOCUMENTS, LEDGER]])
def test_the_inputs_that_are_needed_are_named_and_the_rest_is_mended_meanwhile(moved, tmp_path, lost):
    expected = all_rows(moved)
    remove(moved, *lost, "entities/block-000002.parquet")
    with pytest.raises(EtiError, match=r"pubmed26n0001\.xml\.gz \(MD5 \w+\), mine\.xml \(MD5 \w+\)\.$"):
        moved.repair()
    assert moved.verify().keys() == set(lost)
    with pytest.raises(EtiError, match=r"--source: mine\.xml"):
        moved.repair(feed=tmp_path / "is")
    moved.repair(tmp_path / "is/renamed.xml", feed=tmp_path / "is")
    assert (moved.verify(), all_rows(moved)) == ({}, expected)


def test_rows_that_match_their_hashes_need_no_input(moved):
    expected = all_rows(moved)
    flip(moved, DOCUMENTS, 0)
    assert "parsed" not in moved.repair()
    assert all_rows(moved) == expected


@pytest.mark.parametrize(
    ("lost", "left"), [([DOCUMENTS], [1, 21]), ([LEDGER], [1, 11, 12, 21]), ([DOCUMENTS, LEDGER], [1, 21])]
)
def test_what_is_lost_for_good_can_be_given_up_and_comes_back_with_its_input(
    moved, feed, dsn, tmp_path, lost, left
):
    synchronise(Warehouse.open(moved.storage), Database(dsn))
    remove(moved, *lost)
    assert moved.repair(accept_loss=True).get("lost", 0) == 4 - len(left)
    assert moved.verify() == {}
    assert moved.rows("documents", "pmid") == sorted(set(moved.rows("sentences", "pmid"))) == left
    publish(feed, "baseline/27n0001", finding(11), deletion(19))
    moved.nightly(feed, database=Database(dsn))
    assert_equal(dsn, moved)
    moved.run((tmp_path / "is/renamed.xml").rename(tmp_path / "mine.xml"))
    assert moved.rows("triggers", "pmid") == [1, 11, 12, 21]


def test_an_origin_that_is_down_is_passed_over_but_a_source_that_is_named_is_waited_for(
    moved, feed, tmp_path
):
    nobody = f"http://{HOST}:{free_ports(1)[0]}"
    with start_run(moved.storage, "run") as run, run.transaction() as transaction:
        transaction.manifest.inputs[0].origin = nobody
    remove(moved, "documents/block-000000.parquet")
    with pytest.raises(TryLater, match="Cannot fetch"):
        moved.repair(feed=nobody, accept_loss=True)
    with pytest.raises(EtiError, match=r"--source: pubmed26n0001"):
        moved.repair()
    moved.repair(feed=tmp_path / "is")
    assert moved.verify() == {}


def test_a_ledger_that_is_made_without_its_inputs_lets_no_citation_vanish(toy_models, tmp_path, feed):
    site = Site(tmp_path / "warehouse", toy_models)
    for name in ("baseline/25n0001", "baseline/26n0001", "updatefiles/26n0002"):
        publish(feed, name, finding(11 if "baseline" in name else 21))
        site.nightly(feed)
    remove(site, LEDGER)
    feed.rename(tmp_path / "away")
    site.repair(accept_loss=True)
    (tmp_path / "away").rename(feed)
    assert site.nightly(feed, allow_drop=True) == {}
    remove(site, DOCUMENTS)
    site.repair()
    assert site.rows("documents", "pmid") == [11, 21]


def test_an_older_record_does_not_pass_for_a_lost_one(toy_models, tmp_path, feed):
    site = Site(tmp_path / "warehouse", toy_models)
    publish(feed, "baseline/25n0001", finding(11, year=2020))
    revision = publish(feed, "baseline/25n0002", finding(11, year=2021))
    publish(feed, "baseline/26n0005", finding(21))
    site.nightly(feed)
    revision.unlink()
    remove(site, DOCUMENTS, LEDGER)
    with pytest.raises(EtiError, match=f"--source: {revision.name}"):
        site.repair()


@pytest.mark.parametrize("lost", [[LEDGER], [DOCUMENTS, LEDGER]])
def test_last_years_files_are_not_needed_and_what_a_baseline_dropped_stays_out(toy_models, tmp_path, lost):
    site = Site(tmp_path / "warehouse", toy_models)
    publish(tmp_path / "2025", "baseline/25n0001", finding(11), finding(12))
    publish(tmp_path / "2026", "baseline/26n0001", finding(11))
    publish(tmp_path / "2026", "updatefiles/26n0002", finding(13))
    for year in ("2025", "2026"):
        site.nightly(tmp_path / year, allow_drop=True)
    shutil.rmtree(tmp_path / "2025")
    remove(site, *lost)
    site.repair()
    assert site.nightly(tmp_path / "2026", cluster=NoCluster()) == {}
    assert site.rows("documents", "pmid") == [11, 13]


def test_the_models_come_back_only_from_their_own_bundle(site, tmp_path):
    [weights] = (path for path in site.storage.files() if path.endswith("triggers/weights"))
    other = toy_bundle(tmp_path / "other", triggers="second")
    expected = site.contents()
    remove(site, weights, SENTENCES)
    for bundle in (None, other):
        with pytest.raises(EtiError, match="give --models the bundle that the warehouse was built with"):
            site.repair(bundle=bundle)
    mended = clone(site, tmp_path / "mended")
    mended.repair(bundle=site.bundle)
    assert (mended.verify(), mended.contents()) == ({}, expected)

    with pytest.raises(EtiError, match="give --models"):
        site.repair(accept_loss=True)
    assert site.run(bundle=other)["parsed"] == 5
    assert (site.verify(), set(site.rows("triggers", "type"))) == ({}, {"second"})


def test_a_repair_that_dies_at_any_write_is_finished_by_the_next(history, site, tmp_path):
    expected = all_rows(site)
    remove(site, DOCUMENTS, "connectives/block-000000.parquet", layout.MANIFEST)
    died = list(crashes(site, folders_in(tmp_path), Site.repair, stride=3))
    for crashed, write in died:
        crashed.repair()
        assert (crashed.verify(), all_rows(crashed)) == ({}, expected), write
    assert len(died) > 10


def test_a_commit_whose_journal_is_damaged_half_way_can_be_got_out_of(history, site, tmp_path):
    expected, tried = history.carry_on(history.site(tmp_path / "sound")), 0
    for crashed, write in crashes(site, folders_in(tmp_path), history.carry_on, stride=4):
        if crashed.storage.size(layout.JOURNAL):
            crashed.storage.write(layout.JOURNAL, b"")
            with pytest.raises(Damaged, match="Remove it, and run `eti verify --repair`"):
                crashed.repair()
            remove(crashed, layout.JOURNAL)
            crashed.repair(accept_loss=True)
            assert history.carry_on(crashed) == expected, write
            tried += 1
    assert tried > 2


def test_on_s3(site, s3):
    site, expected = clone(site, s3()), all_rows(site)
    flip(site, SENTENCES)
    for path in (layout.ledger_file(0), layout.MANIFEST):
        site.storage.delete(path)
    assert site.verify().keys() == {SENTENCES, layout.ledger_file(0), layout.MANIFEST}
    site.repair()
    assert (site.verify(), all_rows(site)) == ({}, expected)


@pytest.fixture
def old(tmp_path):
    """Of format 1, with real models."""
    return Site(tmp_path / "warehouse", Bundle.open(unpack_format_1(tmp_path)), LAYERS)


def edit_text(site, path, column):
    rows = pq.read_table(site.location / path)
    changed = pa.array([text.swapcase() for text in rows[column].to_pylist()])
    place = rows.schema.get_field_index(column)
    pq.write_table(rows.set_column(place, rows.schema.field(place), changed), site.location / path)


def test_the_upgrade_reads_no_table_and_a_repair_then_adds_checksums(old, monkeypatch):
    opened, real = [], Storage.open
    released = {path for path in old.storage.files() if not path.startswith("_state")}
    with monkeypatch.context() as patch:
        patch.setattr(Storage, "open", lambda self, name: opened.append(name) or real(self, name))
        old.run(stages=())
    assert opened and not [path for path in opened if path.startswith(tuple(t.name for t in TABLES))]
    before = old.versions()
    assert verify(OneProcess(), old.storage).unsealed.keys() >= released
    old.repair()
    assert (verify(OneProcess(), old.storage).unsealed, old.versions()) == ({}, before)
    flip(old, SENTENCES)
    with pytest.raises(Damaged, match=f"{SENTENCES} is damaged"):
        list(Warehouse.open(old.storage).scan(TABLES[1], 1))


def test_files_without_checksums_are_compared_with_each_other(old, tmp_path):
    def contents():
        tables = [table for table in RELEASED if table != EVENT_LINKS]  # Its release made more links.
        return {
            name: [row | {"confidence": 0} for row in rows] for name, rows in old.contents(tables).items()
        }

    expected = contents()
    sound = Bundle.open(shutil.copytree(old.bundle.path, tmp_path / "bundle"))
    [weights, *_] = (path for path in old.storage.files() if path.endswith(".npz") and "models" in path)
    flip(old, weights)
    edit_text(old, DOCUMENTS, "title")
    edit_text(old, "entities/block-000000.parquet", "text")
    old.storage.write(layout.ledger_file(2), b"")
    assert old.verify().keys() == {weights, DOCUMENTS, "entities/block-000000.parquet", layout.ledger_file(2)}
    assert status_of(old.storage).format == 1

    old.repair(feed=tmp_path / "feed", bundle=sound, accept_loss=True)
    assert (old.verify(), contents()) == ({}, expected)


@pytest.mark.parametrize(
    ("path", "column"), [(DOCUMENTS, "title"), ("entities/block-000001.parquet", "text")]
)
def test_rows_without_checksums_are_not_written_again_unseen(old, tmp_path, path, column):
    edit_text(old, path, column)
    with pytest.raises(Damaged, match=f"{path} is damaged: its rows"):
        copy(OneProcess(), Warehouse.open(old.storage), Storage.at(tmp_path / "copy"), 5)
    with pytest.raises(Damaged, match=f"{path} is damaged: its rows"):
        old.run(xml_file(tmp_path / "new.xml", article(13, "New.")), stages=())


def test_the_command_with_spark_and_postgresql(run_eti, spark, tmp_path, feed, dsn):
    site = Site(tmp_path / "warehouse", None)
    publish(feed, "baseline/26n0001", article(1, abstract="VEGF induces angiogenesis."))
    assert run_eti("nightly", "--source", feed, "--out", site.location, "--postgres", dsn)[0] == 0
    status, out, _ = run_eti("verify", site.location)
    assert (status, "found no fault" in out) == (0, True)

    events, lost = site.rows("events"), ["documents/block-000000.parquet", "events/block-000000.parquet"]
    lost.append(next(path for path in site.storage.files() if path.endswith("manifest.json")))
    remove(site, *lost)
    query(dsn, "UPDATE documents SET title = 'Garbled.'")
    status, out, err = run_eti("verify", site.location)
    assert (status, out.splitlines()) == (1, [f"{site.location}/{path} is missing." for path in sorted(lost)])
    assert err.splitlines()[-1].endswith(f"Run `eti verify {site.location} --repair`.")
    assert sorted(json.loads(run_eti("status", site.location, "--json")[1])["damaged"]) == sorted(lost)
    assert "documents/block-000000.parquet is missing" in run_eti("sql", site.location, "SELECT 1")[2]
    assert run_eti("verify", site.location, "--accept-loss")[0] == 2

    status, out, _ = run_eti("verify", site.location, "--repair", "--postgres", dsn)
    assert (status, "mended: 3" in out) == (0, True)
    assert events and site.rows("events") == events
    assert_equal(dsn, site)
