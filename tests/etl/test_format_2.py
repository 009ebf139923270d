"""A warehouse and a bundle of format 2 must work in every later release. Never make the archive again.

format-2.zip has blocks of ten, and its own bundle. Two nights left PMIDs 1, 2, 12 (in two versions) and 13,
rejected a record, deleted 25, and loaded the database that `database.sql` dumps. After those, 31 was ingested
and parsed, and 32 was only ingested. `concepts` is cut down to those that are mentioned.
"""

import gzip
import json

import pyarrow.parquet as pq
import pytest

from eti_core.bundle import MANIFEST, Bundle
from eti_core.layers import LAYERS, TABLES
from etl.postgres.database import Database
from etl.warehouse import layout
from etl.warehouse.status import status_of
from tests.etl.builders import Site, article, deletion, publish
from tests.etl.postgres import assert_equal, query
from tests.etl.references import assert_no_row_dangles
from tests.released import unpack_format_2

FINDINGS = {
    "sentences": ("pmid", "text", "section", "tags", "heads"),
    "entities": ("pmid", "text", "type"),
    "mentions": ("pmid", "text", "concept_id"),
    "events": ("pmid", "event_key", "type", "theme", "cause"),
    "claims": ("pmid", "subject_id", "predicate", "object_id"),
    "connectives": ("pmid", "text", "sense"),
}
"""What the weights decide. A release may correct the rules for the rest."""


@pytest.fixture
def old(tmp_path):
    return Site(tmp_path / "warehouse", Bundle.open(unpack_format_2(tmp_path)), LAYERS)


def test_it_is_read_and_verified_and_no_file_changes(old, run_eti):
    before = old.versions(), old.storage.read(layout.MANIFEST)
    status = status_of(old.storage)
    assert (status.format, status.waiting, status.damaged) == (2, {"parse": 1, "extract": 2}, {})
    assert old.verify() == {}
    assert "Thalidomide" in run_eti("sql", old.location, "SELECT cause FROM evidence WHERE pmid = 13")[1]
    assert "GSK3B" in run_eti("sql", old.location, "SELECT object_name FROM statements")[1]
    assert "blocked angiogenesis" in run_eti("show", old.location, 12)[1]
    assert (old.versions(), old.storage.read(layout.MANIFEST)) == before


def test_its_columns_come_first_and_later_ones_may_be_null(old):
    declared = {table.name: table for table in TABLES}
    for name in set(old.storage.names()) - {layout.STATE}:
        stored = pq.read_schema(old.location / layout.first_file(declared[name]))
        assert list(declared[name].schema)[: len(stored)] == list(stored)
        assert all(column.nullable for column in declared[name].columns[len(stored) :])


def test_it_and_its_database_take_an_update_with_its_own_models(old, tmp_path, dsn):
    def untouched():
        """The transactions that wrote the rows of a citation whose record only comes again."""
        return [query(dsn, f"SELECT xmin::text FROM {table} WHERE pmid = 1") for table in FINDINGS]

    query(dsn, (tmp_path / "database.sql").read_text())
    before, feed = untouched(), tmp_path / "feed"
    baseline = gzip.decompress((feed / "baseline/pubmed26n0001.xml.gz").read_bytes()).decode()
    [again] = (line for line in baseline.splitlines() if "Endostatin" in line)
    revised = article(2, abstract="Heparin inhibited angiogenesis in mice.")
    publish(feed, "updatefiles/26n0003", again, revised, deletion(12, version=2))
    counts = old.nightly(feed, database=Database(dsn))
    assert (counts["revised"], counts["parsed"], counts["extracted"], counts["sent"]) == (2, 3, 4, 4)
    assert all(before) and untouched() == before
    assert query(dsn, "SELECT version FROM documents WHERE pmid = 12") == [(1,)]
    assert ("Heparin",) in query(dsn, "SELECT cause FROM events WHERE pmid = 2")
    assert_equal(dsn, old)
    assert old.verify() == {}


def test_its_bundle_keeps_its_identities_and_finds_the_same_rows_again(old):
    stored = json.loads((old.bundle.path / MANIFEST).read_bytes())
    assert (stored["format_version"], old.bundle.stale()) == (2, [])
    assert {name: model.identity for name, model in old.bundle.models.items()} == {
        name: entry["identity"] for name, entry in stored["models"].items()
    }
    expected = {table: old.rows(table, *columns) for table, columns in FINDINGS.items()}
    old.storage.delete("sentences/block-000001.parquet")
    assert old.repair()["parsed"] == 2
    assert {table: old.rows(table, *columns) for table, columns in FINDINGS.items()} == expected
    assert_no_row_dangles(old)
