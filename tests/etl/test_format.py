"""A warehouse that a release has written must open in every later one. Never make the archives again.

format-1.zip holds one run, with toy models and blocks of ten, over `RECORDS` and a bad record.

format-1-shipped.zip was written by commit 550a64b with its own bundle, and blocks of ten. Two nights left
PMIDs 1, 2, 12 (in two versions) and 13, deleted 25, and loaded the database that `database.sql` dumps. After
those, 31 was ingested and parsed, and 32 was only ingested.
"""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from eti_core.bundle import Bundle
from eti_core.errors import EtiError
from eti_core.layers import BLOCKED, LAYERS, TABLES, identities
from eti_core.tables import ENTITIES, EVENT_LINKS
from etl.files import parquet
from etl.postgres.database import Database
from etl.stages.upgrade import upgrade
from etl.warehouse import journal, layout
from etl.warehouse.ledger import LEDGER
from etl.warehouse.run import start_run
from etl.warehouse.snapshot import Warehouse
from etl.warehouse.spare import COPIES
from etl.warehouse.status import status_of
from tests.etl.builders import OneProcess, Site, article, deletion, publish, xml_file
from tests.etl.failures import crashes
from tests.etl.postgres import assert_equal, query
from tests.etl.references import assert_no_row_dangles
from tests.released import RELEASED, unpack_format_1

MESH = (
    '<MeshHeadingList><MeshHeading><DescriptorName UI="D1">Liver</DescriptorName></MeshHeading>'
    "</MeshHeadingList>"
)
RECORDS = [
    article(1, "β-catenin.", '<AbstractText Label="RESULTS">WNT binds.</AbstractText>', extra=MESH),
    article(12, "First version."),
    article(12, "Second version.", version=2),
    deletion(23),
]
LATER = {table.name: [] for table in BLOCKED if table not in RELEASED}


@pytest.fixture
def toy(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), tmp_path / "old")
    return Site(tmp_path / "old", None)


@pytest.fixture
def old(tmp_path):
    return Site(tmp_path / "warehouse", Bundle.open(unpack_format_1(tmp_path)), LAYERS)


def files(site):
    return {path: site.storage.read(path) for path in site.storage.files()}


def migrate(site):
    with start_run(site.storage, "upgrade") as run:
        upgrade(OneProcess(), run)


def weights(bundle):
    return {checksum for model in bundle.models.values() for checksum in model.checksums.values()}


def work(counts):
    return {name: number for name, number in counts.items() if not name.endswith("_written")}


def test_format_1_opens_and_carries_on(toy, tmp_path):
    site = toy
    status = status_of(site.storage)
    assert (status.rows["documents"], status.rows["rejects"], status.last_input) == (
        2,
        1,
        "pubmed26n0002.xml",
    )

    again = site.run(xml_file(tmp_path / "pubmed26n0003.xml", *RECORDS[:3]))
    assert not again.keys() & {"added", "revised", "parsed"}, "the same records must hash as they did"
    site.run(xml_file(tmp_path / "pubmed26n0001.xml", article(23, "Older than its deletion.")))
    site.run(xml_file(tmp_path / "mine.xml", deletion(12, version=2)))
    assert site.rows("documents", "pmid", "title") == [(1, "β-catenin."), (12, "First version.")]
    assert site.rows("triggers", "text") == ["WNT binds."]
    assert pq.read_schema(site.location / "events/block-000000.parquet").field("truncated").nullable
    for table in TABLES:
        assert all(pq.read_schema(file) == table.schema for file in (site.location / table.name).iterdir())


def test_format_1s_columns_come_first_and_later_ones_may_be_null(toy):
    for table in TABLES:
        if (file := toy.location / layout.first_file(table)).exists():
            first = pq.read_schema(file)
            assert list(table.schema)[: len(first)] == list(first)
            assert all(column.nullable for column in table.columns[len(first) :])
            assert Warehouse.open(toy.storage).manifest.columns[table.name] == first.names


def test_commands_that_read_write_nothing(old, run_eti, tmp_path):
    def eti(*arguments):
        status, out, error = run_eti(*arguments)
        assert status == 0, error
        return out

    before, warehouse = files(old), old.location
    status = json.loads(eti("status", warehouse, "--json"))
    assert (status["format"], status["waiting"]) == (1, {"parse": 1, "extract": 2})
    stored = json.loads(before[layout.MANIFEST])["models"]
    assert all(status["models"][key] == stored[key] for key in ("digest", "parser", "extractor"))
    assert "Thalidomide" in eti("sql", warehouse, "SELECT cause FROM evidence WHERE pmid = 13")
    assert "waiting" not in eti("show", warehouse, 1)
    assert "waiting for `eti extract`" in eti("show", warehouse, 31)
    assert "waiting for `eti parse`" in eti("show", warehouse, 32)
    eti("report", warehouse, "--html", tmp_path / "report.html")
    night = "nightly", "--out", warehouse, "--source", tmp_path / "feed", "--dry-run"
    assert "Stored citations to parse: 1." in eti(*night, "--models", old.bundle.path)
    assert "would be upgraded: format 1 to 2" in eti("upgrade", warehouse, "--dry-run")

    eti("copy", warehouse, "--out", tmp_path / "copy", "--block-size", 20)
    assert files(old) == before
    copy = status_of(Site(tmp_path / "copy", None).storage)
    assert (copy.format, copy.waiting, copy.rows) == (2, status["waiting"], status["rows"])


def test_an_upgrade_rewrites_only_files_of_another_schema_and_says_so(old, run_eti):
    before, waiting = files(old), status_of(old.storage).waiting
    narrower = [table.name for table in TABLES if Warehouse.open(old.storage).manifest.lacks(table)]
    status, out, error = run_eti("upgrade", old.location)
    assert (status, out) == (0, f"{old.location} is in format 2.\n")
    assert f"Upgraded {old.location}: format 1 to 2" in error
    after = files(old)
    changed = {path.rpartition("/")[0] for path in before if after[path] != before[path]}
    assert changed <= {"_state", "_state/ledger", *narrower}
    assert all(pq.read_schema(path) == LEDGER for path in (old.location / "_state/ledger").iterdir())
    assert status_of(old.storage).waiting == waiting

    assert run_eti("upgrade", old.location)[1] == f"{old.location} needs no upgrade.\n"
    assert files(old) == after


def test_it_and_its_database_take_an_update_and_move_to_the_shipped_models(old, tmp_path, dsn):
    def untouched():
        """The transactions that wrote the rows of a citation that no update names."""
        return [query(dsn, f"SELECT xmin::text FROM {table.name} WHERE pmid = 1") for table in RELEASED]

    query(dsn, (tmp_path / "database.sql").read_text())
    before, models, feed = untouched(), status_of(old.storage).models, tmp_path / "feed"
    revised = article(2, abstract="Heparin inhibited angiogenesis.")
    publish(feed, "updatefiles/26n0003", revised, deletion(12, version=2))
    counts = old.nightly(feed, database=Database(dsn))
    assert (counts["parsed"], counts["extracted"], counts["sent"]) == (3, 4, 4)
    assert (status_of(old.storage).format, status_of(old.storage).models) == (2, models)
    assert all(before) and untouched() == before
    assert query(dsn, "SELECT version FROM documents WHERE pmid = 12") == [(1,)]
    assert ("Heparin",) in query(dsn, "SELECT subject FROM relations WHERE pmid = 2")
    assert_equal(dsn, old)

    same_parser = Bundle.open().models["parser"].checksums == old.bundle.models["parser"].checksums
    same_weights = weights(Bundle.open()) == weights(old.bundle)
    counts = work(old.run(bundle=Bundle.open()))
    assert (counts.get("parsed", 0), counts == {}) == (0 if same_parser else 6, same_weights)
    assert (status_of(old.storage).models["extractor"] == models["extractor"]) == same_weights
    assert status_of(old.storage).models.items() >= identities(Bundle.open()).items()
    old.nightly(feed, database=Database(dsn))
    assert_equal(dsn, old)
    assert_no_row_dangles(old)


def test_its_bundle_alone_fills_a_new_warehouse_which_moves_to_the_shipped_models(old, tmp_path):
    site = Site(tmp_path / "new", old.bundle, LAYERS)
    site.run(tmp_path / "feed/baseline/pubmed26n0001.xml.gz")
    site.run(tmp_path / "feed/updatefiles/pubmed26n0002.xml.gz")
    for table in RELEASED:
        columns = [
            n for n in pq.read_schema(old.location / layout.first_file(table)).names if n != "confidence"
        ]
        found, stored = site.rows(table.name, *columns), old.rows(table.name, *columns)
        if table == EVENT_LINKS:  # That release linked more events than each side's main finding.
            assert found and set(found) <= set(stored)
        else:
            assert found == [row for row in stored if row[0] < 30]
    site.run(bundle=Bundle.open())
    assert status_of(site.storage).waiting == {"parse": 0, "extract": 0}
    assert_no_row_dangles(site)


def test_work_that_was_left_after_a_change_of_models_is_still_to_do(old):
    manifest = json.loads(old.storage.read(layout.MANIFEST))
    manifest["models"]["extractor"] = "the latest"
    old.storage.write(layout.MANIFEST, json.dumps(manifest).encode())
    assert status_of(old.storage).waiting == {"parse": 1, "extract": 6}
    assert work(old.run()) == {"parsed": 1, "extracted": 6}


def test_one_that_has_lost_its_bundle_opens_and_takes_another(old):
    old.storage.discard(layout.MODELS)
    assert status_of(old.storage).waiting == {"parse": 1, "extract": 2}
    assert old.run(bundle=Bundle.open())["parsed"] == 6


def test_a_commit_that_format_1_left_unfinished_is_finished_first(toy, run_eti):
    before, steps = toy.contents(RELEASED), []
    for number, target in enumerate(["documents/block-000001.parquet", layout.MANIFEST]):
        steps.append(
            {"target": target, "staged": f"{layout.STAGING}/{number}", "size": toy.storage.size(target)}
        )
        toy.storage.move(target, steps[-1]["staged"])
    toy.storage.write(layout.JOURNAL, json.dumps({"format": 1, "steps": steps}).encode())
    assert run_eti("upgrade", toy.location)[0] == 0
    assert (status_of(toy.storage).format, toy.contents()) == (2, before | LATER)


@pytest.mark.parametrize("widened", [False, True], ids=["as released", "with tables to rewrite"])
def test_a_failure_at_each_write_of_the_migration_loses_nothing(toy, new_location, widened):
    def ledgers(site):
        warehouse = Warehouse.open(site.storage)
        return [warehouse.ledger(block) for block in warehouse.manifest.blocks]

    expected, entries, outcomes = toy.contents(RELEASED) | LATER, ledgers(toy), set()
    if widened:  # As if a column and a table had been declared since.
        migrate(toy)
        manifest = Warehouse.open(toy.storage).manifest
        manifest.columns["entities"].remove("long_form")
        del manifest.columns["event_links"]
        toy.storage.discard("event_links")
        for path in Warehouse(toy.storage, manifest).files(ENTITIES):
            rows = pq.read_table(toy.location / path).drop_columns("long_form")
            manifest.seals[path] = parquet.write(toy.storage, path, [rows]).seal
        for path in COPIES:
            toy.storage.write(path, manifest.dump())
    before = {path: content for path, content in files(toy).items() if path != layout.LOCK}

    for crashed, write in crashes(toy, new_location, migrate):
        unfinished = status_of(crashed.storage).unfinished_commit
        committed = unfinished or Warehouse.open(crashed.storage).manifest.is_current
        if not committed:  # The release that wrote it can still open it.
            assert files(crashed).items() >= before.items(), write
            assert status_of(crashed.storage).last_run.format == journal.Journal(steps=[]).format == 1
        outcomes.add((committed, unfinished))
        migrate(crashed)
        assert (crashed.contents(), ledgers(crashed)) == (expected, entries), write
        assert Warehouse.open(crashed.storage).manifest.is_current
        assert (crashed.storage / layout.STAGING).files() == []
    assert outcomes == {(False, False), (True, True), (True, False)}


@pytest.mark.parametrize("path", ["../../note.txt", "/note.txt"])
def test_a_strangers_warehouse_names_no_file_outside_itself(toy, tmp_path, path):
    (tmp_path / "note.txt").touch()
    manifest = json.loads(toy.storage.read(layout.MANIFEST))
    manifest["models"]["files"].append(path)
    toy.storage.write(layout.MANIFEST, json.dumps(manifest).encode())
    with pytest.raises(EtiError, match=r"warehouse\.json is damaged"):
        Warehouse.open(toy.storage)
    removal = {"target": "../note.txt", "staged": None, "size": None}
    toy.storage.write(layout.JOURNAL, json.dumps({"format": 1, "steps": [removal]}).encode())
    with pytest.raises(EtiError, match=r"journal\.json is damaged"):
        toy.run()
    assert (tmp_path / "note.txt").exists()


def test_a_command_that_is_refused_upgrades_nothing(old, toy_models):
    for settings in ({"block_size": 7}, {"bundle": toy_models}):
        with pytest.raises(EtiError, match=r"has blocks of 10|keeps the models"):
            old.run(**settings)
        assert status_of(old.storage).format == 1


def test_it_opens_even_if_its_bundles_manifest_does_not(old):
    (old.bundle.path / "manifest.json").write_text("{")
    assert status_of(old.storage).rows["documents"] == len(old.rows("documents"))
    assert old.run(bundle=Bundle.open())["parsed"] == 6


def test_its_own_copy_of_the_models_is_not_written_to(old):
    with pytest.raises(EtiError, match="a warehouse's own copy"):
        old.bundle.with_scores("names", "mine", {})
    assert old.verify() == {}
