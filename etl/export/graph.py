"""Statements as the edges of a graph, and their concepts as its nodes, gathered in a database on disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from tempfile import TemporaryDirectory

import duckdb
import pyarrow as pa

from etl.pages.citation import Row
from etl.sql.views import STATEMENT_ASPECT, statements_query

MEMORY_LIMIT = "1GB"
CLAIMS_PER_PART = 500_000
"""DuckDB cannot move lists or the least of some strings to disk, so statements are made a part at a time."""
ROWS_PER_BATCH = 10_000

ASSERTED = "NOT negated AND NOT speculated"
PMID_LISTS = {
    "pmids": ASSERTED,
    "pmids_up": f"{ASSERTED} AND sign = 1",
    "pmids_down": f"{ASSERTED} AND sign = -1",
    "pmids_negated": "negated AND NOT speculated",
    "pmids_speculated": "speculated",
}
"""The papers behind each of a statement's counts."""

CHOSEN = "FROM claims WHERE subject_id IS NOT NULL AND object_id IS NOT NULL"
NEAR = " AND (subject_id IN (FROM eti_export.wanted) OR object_id IN (FROM eti_export.wanted))"
SORT_INTO_PARTS = """
CREATE TABLE eti_export.parts AS
SELECT hash(subject_id, object_id) % {parts} AS part, pmid, year, subject_id, subject_name, subject_type,
    predicate, object_id, object_name, object_type, aspect, sign, negated, speculated, novel, confidence
FROM ({chosen}) JOIN documents USING (pmid)
WHERE NOT retracted
ORDER BY part
"""
PART = "(FROM eti_export.parts WHERE part = $part)"
LISTS = ", ".join(
    f"list_sort(list_distinct(list(CASE WHEN {said} THEN pmid END))) AS {name}"
    for name, said in PMID_LISTS.items()
)
EDGES = f"""
SELECT s.*, {", ".join(PMID_LISTS)}
FROM ({statements_query(PART, f"(SELECT DISTINCT pmid, year, false AS retracted FROM {PART})")}) AS s
JOIN (
    SELECT subject_id, predicate, object_id, {STATEMENT_ASPECT} AS statement_aspect, {LISTS}
    FROM {PART} GROUP BY ALL
) AS lists ON (s.subject_id, s.predicate, s.object_id) = (lists.subject_id, lists.predicate, lists.object_id)
    AND aspect IS NOT DISTINCT FROM statement_aspect
WHERE papers >= $min_papers
"""
NODES = """
CREATE TABLE eti_export.nodes AS
WITH ends AS (
    SELECT subject_id AS concept_id, subject_name AS name, subject_type AS type FROM eti_export.edges
    UNION SELECT object_id, object_name, object_type FROM eti_export.edges
)
SELECT concept_id, ends.name, ends.type, coalesce(synonyms, []) AS synonyms, coalesce(xrefs, []) AS xrefs
FROM (SELECT concept_id, min(name) AS name, min(type) AS type FROM ends GROUP BY concept_id) AS ends
LEFT JOIN concepts USING (concept_id)
ORDER BY concept_id
"""


class Graph:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    def size(self) -> tuple[int, int]:
        """The numbers of nodes and edges."""
        [counts] = self._connection.sql(
            "SELECT (SELECT count(*) FROM eti_export.nodes), count(*) FROM eti_export.edges"
        ).fetchall()
        return counts

    def nodes(self) -> Iterator[Row]:
        return _rows(self._batches("FROM eti_export.nodes"))

    def edges(self) -> Iterator[Row]:
        return _rows(self.edge_batches())

    def edge_batches(self) -> pa.RecordBatchReader:
        """The columns of `statements` and the `PMID_LISTS`, with the most papers first."""
        return self._batches(
            "FROM eti_export.edges ORDER BY papers DESC, subject_id, predicate, object_id, aspect"
        )

    def _batches(self, query: str) -> pa.RecordBatchReader:
        return self._connection.sql(query).to_arrow_reader(ROWS_PER_BATCH)


@contextmanager
def gather_graph(
    connection: duckdb.DuckDBPyConnection, near: list[str] | None, min_papers: int
) -> Iterator[Graph]:
    """With `near`, only the statements that have one of those concepts at an end."""
    with TemporaryDirectory(prefix="eti-") as scratch:
        folder = scratch.replace("'", "''")
        connection.execute(
            f"SET memory_limit = '{MEMORY_LIMIT}'; SET temp_directory = '{folder}/spill';"
            f"SET threads = least(current_setting('threads'), 4); ATTACH '{folder}/graph.db' AS eti_export"
        )
        connection.execute("CREATE TABLE eti_export.wanted AS SELECT unnest(?::VARCHAR[])", [near or []])
        chosen = CHOSEN if near is None else CHOSEN + NEAR
        [(claims,)] = connection.execute(f"SELECT count(*) {chosen}").fetchall()
        parts = max(ceil(claims / CLAIMS_PER_PART), 1)
        connection.execute(SORT_INTO_PARTS.format(parts=parts, chosen=chosen))
        for part in range(parts):
            store = "INSERT INTO eti_export.edges" if part else "CREATE TABLE eti_export.edges AS"
            connection.execute(store + EDGES, {"part": part, "min_papers": min_papers})
        connection.execute(NODES)
        yield Graph(connection)
        connection.execute("DETACH eti_export")


def _rows(batches: pa.RecordBatchReader) -> Iterator[Row]:
    for batch in batches:
        yield from batch.to_pylist()
