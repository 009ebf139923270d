"""A copy of the source that differs only by declarations, run on a warehouse and a database of format 1."""

import gzip
import json
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

from eti_core.bundle import SHIPPED
from eti_core.errors import EtiError
from etl.postgres.database import Database
from etl.postgres.sync import synchronise
from etl.warehouse.snapshot import Warehouse
from tests.etl.builders import Site, article, publish, xml_file
from tests.etl.postgres import query
from tests.released import ROOT, unpack_format_1

[EXAMPLE] = re.findall(r"(?s)```diff\n(.*?)```", (ROOT / "docs/contributing.md").read_text())
LATER = """\
--- eti_core/tables.py
         Column("source_file", TEXT, "The input that first gave the citation its present content."),
+        Column("volume", TEXT, "No reader fills it.", nullable=True),
--- etl/readers/records.py
     retracted: bool = False
+    volume: str | None = None
--- eti_core/tables.py
         Column("reason", TEXT, "Where it is in that file, and what is wrong with it."),
+        Column("remedy", TEXT, "Nothing fills it.", nullable=True),
--- eti_core/tables.py
+KINDS = Table("kinds", "type of entity", (), (Column("name", TEXT, "As in `entities`."),))
 LOGS = (CHANGES, REJECTS)
--- eti_core/layers.py
+def _names(bundle, unmeasured=_names):
+    import pyarrow.compute as pc
+    step = unmeasured(bundle)
+    def measured(batch):
+        rows = step(batch)
+        letters = pc.utf8_length(rows[ENTITIES]["text"])
+        return rows | {ENTITIES: rows[ENTITIES].append_column("letters", letters)}
+    return measured
+def _kinds(bundle):
+    return pa.table({"name": bundle.models["names"].labels})
 # Each comes after those that it reads.
--- eti_core/layers.py
         optional=("senses",),
+        catalogues={tables.KINDS: _kinds},
"""


COMMANDS = """
import json, sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from etl.spark.cluster import SparkCluster
from jobs.cli import main

# Spark only carries the tasks, and knows nothing of tables.
SparkCluster.cores, SparkCluster.run = 1, lambda _, label, function, tasks: list(map(function, tasks))
for line in sys.stdin:
    try:
        with redirect_stdout(said := StringIO()), redirect_stderr(said):
            main(json.loads(line))
    except SystemExit as end:
        print(json.dumps([end.code, said.getvalue()]), flush=True)
"""


class Release(ExitStack):
    """One process runs its commands, until the source changes."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        for package in ("eti_core", "etl", "jobs"):
            shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns("models"))
        (folder / "eti_core/models").symlink_to(SHIPPED)

    def declare(self, diff):
        for name, hunk in re.findall(r"(?m)^--- (.*)\n((?:[+ ].*\n)+)", diff):
            before, after = re.sub(r"(?m)^(\+.*\n| )", "", hunk), re.sub(r"(?m)^.", "", hunk)
            source = (self.folder / name).read_text()
            assert source.count(before) == 1, before
            (self.folder / name).write_text(source.replace(before, after))
        self.close()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = self.enter_context(
            subprocess.Popen([sys.executable, "-c", COMMANDS], cwd=self.folder, **pipes)
        )

    def eti(self, *arguments):
        print(json.dumps(list(map(str, arguments))), file=self.process.stdin, flush=True)
        status, said = json.loads(self.process.stdout.readline())
        assert status == 0, said
        return said

    def sql(self, site, statement):
        rows = self.eti("sql", site.location, statement, "--format", "json")
        return [tuple(row.values()) for row in json.loads(rows)]


@pytest.fixture
def release(tmp_path):
    with Release(tmp_path / "release") as release:
        yield release


def test_a_layer_a_table_and_a_column_arrive_by_declaration_alone(release, tmp_path, dsn, run_eti):
    def night(*options):
        return release.eti("nightly", "--source", feed, "--out", site.location, "--postgres", dsn, *options)

    def everywhere(table, *columns):
        """The rows in the Parquet files, once `eti sql` and PostgreSQL have given the same."""
        statement, rows = f"SELECT {', '.join(columns)} FROM {table}", site.rows(table)
        found = [
            {tuple(row[name] for name in columns) for row in rows},
            {*release.sql(site, statement)},
            {*query(dsn, statement)},
        ]
        assert found[0] == found[1] == found[2]
        return found[0]

    unpack_format_1(tmp_path)
    query(dsn, (tmp_path / "database.sql").read_text())
    site, feed = Site(tmp_path / "warehouse", None), tmp_path / "feed"
    release.declare(EXAMPLE)
    counts = "SELECT count(*) > 0, count(letters), (SELECT count(*) FROM lengths) FROM entities"
    assert release.sql(site, counts) == [(True, 0, 0)]
    assert not (site.location / "lengths").exists()

    sentences = site.storage.read("sentences/block-000000.parquet")
    news = re.search("format 1 to 2, (.*);", night())[1].split(", ")
    assert {"new layer lengths", "new column entities.letters", "new table lengths"} <= set(news)
    assert site.storage.read("sentences/block-000000.parquet") == sentences
    assert (everywhere("lengths", "pmid"), everywhere("entities", "letters")) == (set(), {(None,)})
    status, _, error = run_eti("status", site.location)
    assert (status, "has the layer lengths, which this release of ETI lacks" in error) == (1, True)

    release.declare(LATER)
    early = Site(tmp_path / "early copy", None)
    release.eti("copy", site.location, "--out", early.location)
    assert (early.rows("rejects", "remedy"), early.rows("kinds"), early.rows("lengths")) == ([None], [], [])
    again = (feed / "updatefiles/pubmed26n0002.xml.gz").read_bytes()
    publish(feed, "updatefiles/26n0003", *re.findall("<PubmedArticle>.*", gzip.decompress(again).decode()))
    publish(feed, "updatefiles/26n0004", article(4, "VEGF."))
    summary = night()
    assert "new column documents.volume" in summary and "citations added: 1, parsed: 1," in summary
    assert (everywhere("entities", "letters"), everywhere("kinds", "name")) == ({(None,)}, set())

    summary = night("--models", "@shipped")
    assert "parsed: 7" in summary.lower()
    assert everywhere("lengths", "pmid", "sentences") == {(4, 2), *((n, 3) for n in (1, 2, 12, 13, 31, 32))}
    assert everywhere("entities", "text", "letters") >= {("VEGF", 4), ("Endostatin", 10)}
    assert ("Cell",) in everywhere("kinds", "name") and everywhere("rejects", "remedy") == {(None,)}

    copy = Site(tmp_path / "copy", None)
    release.eti("copy", site.location, "--out", copy.location, "--block-size", 3)
    assert all(copy.rows(table) == site.rows(table) != [] for table in ("lengths", "entities", "kinds"))


def test_a_users_own_table_is_not_taken_for_a_new_one_of_its_name(site, tmp_path, dsn):
    site.run(xml_file(tmp_path / "a.xml", article(1)))
    synchronise(Warehouse.open(site.storage), Database(dsn))
    query(dsn, "DELETE FROM eti_tables WHERE name = 'relations'")
    with pytest.raises(EtiError, match='relation "relations" already exists'):
        synchronise(Warehouse.open(site.storage), Database(dsn))
