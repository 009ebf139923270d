"""Builds the index: one DuckDB file with all that the site asks of one commit.

The warehouse is sorted by PMID, and the site asks by concept. So the index gives concepts and statements
numbers, sorts the claims by statement, and keeps the statements counted.
"""

from pathlib import Path

import duckdb
import pyarrow as pa
from pydantic import TypeAdapter

from eti_core.tables import CLAIMS, MENTIONS
from eti_core.vocabulary.keys import key
from etl.pages.overview import Overview, count_overview
from etl.spark.tasks import pack
from etl.sql.session import Session
from etl.sql.views import STATEMENT_ASPECT, STATEMENTS, statements_query
from etl.warehouse.manifest import Manifest
from etl.warehouse.snapshot import Warehouse

LIMITS = "SET memory_limit = '700MB'; SET threads = least(current_setting('threads'), 4)"
"""DuckDB does on disk what does not fit, but each thread needs memory of its own."""
STRETCH_ROWS = 4_000_000
"""Of claims and mentions, which are joined for a stretch of blocks at a time."""
LATEST_PAPERS = 5
OVERVIEW = TypeAdapter(Overview)
COUNTS = [
    name for name in STATEMENTS.columns if not name.startswith(("subject", "predicate", "object", "aspect"))
]


def counted(claims: str) -> str:
    """By `statement`, the counts that the view `statements` would give for some of the index's claims.

    The statement's number stands in for its subject, predicate, object and aspect, which is much quicker.
    """
    unused = ("subject_name", "subject_type", "predicate", "object_id", "object_name", "object_type")
    constants = ", ".join(["NULL AS aspect", *(f"true AS {name}" for name in unused)])
    numbered = (
        f"(SELECT pmid, statement AS subject_id, {constants}, sign, negated, speculated, novel, confidence "
        f"FROM ({claims}))"
    )
    query = statements_query(numbered, "(SELECT pmid, year, false AS retracted FROM papers)")
    return f"SELECT subject_id AS statement, {', '.join(COUNTS)} FROM ({query})"


def named(statements: str, concepts: str = "concepts") -> str:
    """Some of the index's statements, with the columns of the view."""
    ends = {
        end: f"{end[0]}.concept_id AS {end}_id, {end[0]}.name AS {end}_name, {end[0]}.type AS {end}_type"
        for end in ("subject", "object")
    }
    return f"""
        SELECT statement, {ends["subject"]}, predicate, {ends["object"]}, aspect,
            {", ".join(f"t.{name}" for name in COUNTS)}
        FROM ({statements}) AS t
        JOIN {concepts} AS s ON s.concept = t.subject JOIN {concepts} AS o ON o.concept = t.object
    """


WITHIN = "pmid BETWEEN $first AND $last"
BY_STRETCH = {
    "site.papers": f"""
        SELECT pmid, title, journal, year FROM documents WHERE {WITHIN} AND NOT retracted ORDER BY pmid
    """,
    "draft.claims": f"""
        WITH ends AS (SELECT pmid, mention_id, sentence_id, start_char, end_char FROM mentions WHERE {WITHIN})
        SELECT c.pmid, year, subject_id, predicate, object_id, {STATEMENT_ASPECT} AS statement_aspect,
            sign, aspect, site, direct, negated, speculated, novel, species_id, context_id, confidence,
            s.sentence_id AS subject_sentence, s.start_char AS subject_start, s.end_char AS subject_end,
            o.sentence_id AS object_sentence, o.start_char AS object_start, o.end_char AS object_end
        FROM (FROM claims WHERE {WITHIN} AND subject_id IS NOT NULL AND object_id IS NOT NULL) AS c
        JOIN (FROM site.papers WHERE {WITHIN}) AS p ON p.pmid = c.pmid
        JOIN ends AS s ON s.pmid = c.pmid AND s.mention_id = subject_mention_id
        JOIN ends AS o ON o.pmid = c.pmid AND o.mention_id = object_mention_id
    """,
    "site.sentences": f"""
        SELECT pmid, sentence_id, start_char, text FROM (FROM sentences WHERE {WITHIN})
        SEMI JOIN (
            SELECT pmid, unnest([subject_sentence, object_sentence]) AS sentence_id
            FROM draft.claims WHERE {WITHIN}
        ) USING (pmid, sentence_id)
        ORDER BY pmid, sentence_id
    """,
    "draft.mentioned": f"""
        SELECT concept_id, year, min(name) AS name, min(type) AS type, count(DISTINCT pmid) AS papers,
            max(pmid, {LATEST_PAPERS}) AS latest
        FROM (
            SELECT DISTINCT pmid, concept_id, concept_name AS name, type FROM mentions
            WHERE {WITHIN} AND concept_id IS NOT NULL
        ) JOIN (FROM site.papers WHERE {WITHIN}) USING (pmid)
        GROUP BY concept_id, year
    """,
    "draft.species": f"""
        SELECT concept_id, species_id, count(DISTINCT pmid) AS papers FROM (
            SELECT pmid, species_id, unnest([subject_id, object_id]) AS concept_id
            FROM draft.claims WHERE {WITHIN} AND species_id IS NOT NULL
        ) GROUP BY ALL
    """,
}
"""Read from the warehouse. Retracted papers are left out."""

WHOLE = {
    # Numbered from the most mentioned down. A variant is mentioned, and yet in no vocabulary.
    "site.concepts": """
        SELECT row_number() OVER (ORDER BY papers DESC, concept_id)::INT AS concept, * FROM (
            SELECT concept_id, coalesce(v.name, m.name, concept_id) AS name, coalesce(v.type, m.type) AS type,
                coalesce(synonyms, []) AS synonyms, coalesce(ancestors, []) AS ancestors,
                coalesce(xrefs, []) AS xrefs, coalesce(papers, 0) AS papers
            FROM concepts AS v FULL JOIN (
                SELECT concept_id, min(name) AS name, min(type) AS type, sum(papers)::INT AS papers
                FROM draft.mentioned GROUP BY concept_id
            ) AS m USING (concept_id)
        ) ORDER BY concept
    """,
    "site.years": f"""
        SELECT concept, year, sum(m.papers)::INT AS papers,
            list_reverse_sort(flatten(list(latest)))[:{LATEST_PAPERS}] AS latest
        FROM draft.mentioned AS m JOIN site.concepts USING (concept_id) GROUP BY ALL ORDER BY concept
    """,
    "site.species": """
        SELECT concept, species_id, sum(s.papers)::INT AS papers
        FROM draft.species AS s JOIN site.concepts USING (concept_id) GROUP BY ALL ORDER BY concept
    """,
    # The species, cells and tissues in which claims were seen. To look among all concepts takes longer.
    "site.settings": """
        SELECT concept_id, coalesce(name, concept_id) AS name
        FROM (SELECT DISTINCT unnest([species_id, context_id]) AS concept_id FROM draft.claims)
        LEFT JOIN site.concepts USING (concept_id)
    """,
    "draft.numbered": """
        SELECT s.concept AS subject, o.concept AS object, c.* EXCLUDE (subject_id, object_id)
        FROM draft.claims AS c
        JOIN site.concepts AS s ON s.concept_id = subject_id
        JOIN site.concepts AS o ON o.concept_id = object_id
    """,
    # The statements of a much-mentioned concept lie together, and so will their claims.
    "draft.statements": """
        SELECT row_number() OVER (
            ORDER BY least(subject, object), greatest(subject, object), subject, predicate, aspect
        )::INT AS statement, *
        FROM (SELECT DISTINCT subject, predicate, object, statement_aspect AS aspect FROM draft.numbered)
    """,
    "site.claims": """
        SELECT statement, c.* EXCLUDE (subject, predicate, object, statement_aspect)
        FROM draft.numbered AS c JOIN draft.statements AS s
            ON s.subject = c.subject AND s.predicate = c.predicate AND s.object = c.object
            AND s.aspect IS NOT DISTINCT FROM statement_aspect
        ORDER BY statement, pmid
    """,
}
COUNTED = f"""
    SELECT t.*, s.type AS subject_type, o.type AS object_type, n.* EXCLUDE (statement)
    FROM ({counted("FROM claims")}) AS n JOIN draft.statements AS t USING (statement)
    JOIN concepts AS s ON s.concept = subject JOIN concepts AS o ON o.concept = object
    ORDER BY statement
"""
SPELLINGS = """
    SELECT concept, unnest(list_prepend(name, synonyms)) AS spelling, true AS is_name,
        spelling = name AS is_own
    FROM site.concepts WHERE papers > 0
    UNION ALL
    SELECT concept, unnest([identifier, regexp_extract(identifier, ':([A-Za-z]+[0-9].*)', 1)]), false, false
    FROM (
        SELECT concept, unnest(list_prepend(concept_id, xrefs)) AS identifier
        FROM site.concepts WHERE papers > 0
    )
"""
"""An identifier such as UniProt:P10636 can also be given without its prefix."""


def build_index(warehouse: Warehouse, session: Session, path: Path) -> None:
    """Drafts are left in the folder of `path`."""
    connection = session.connection
    connection.execute(LIMITS)
    connection.execute("SET temp_directory = $1", [str(path.with_name("spilled"))])
    for name, file in {"site": path, "draft": path.with_name("draft.duckdb")}.items():
        connection.execute(f"ATTACH {duckdb.ConstantExpression(str(file))} AS {name}")

    for table, query in BY_STRETCH.items():
        connection.execute(f"CREATE TABLE {table} AS {query}", {"first": 0, "last": -1})
    for blocks in _stretches(warehouse.manifest):
        pmids = warehouse.manifest.pmids(blocks[0], blocks[-1])
        session.show_only(blocks)
        for table, query in BY_STRETCH.items():
            connection.execute(f"INSERT INTO {table} {query}", {"first": pmids[0], "last": pmids[-1]})
    session.show_only(warehouse.manifest.blocks)
    for table, query in WHOLE.items():
        connection.execute(f"CREATE TABLE {table} AS {query}")
    _add_names(connection)

    with connection.cursor() as site:
        site.execute("USE site")
        site.execute(f"CREATE TABLE statements AS {COUNTED}")
    # This hides the warehouse's view, which would count them all again.
    statements = named("FROM site.statements", "site.concepts")
    connection.execute(f"CREATE VIEW statements AS SELECT * EXCLUDE (statement) FROM ({statements})")
    overview = OVERVIEW.dump_json(count_overview(warehouse, connection)).decode()
    connection.execute("CREATE TABLE site.overview AS SELECT $1 AS json", [overview])
    connection.execute("DETACH site")


def _stretches(manifest: Manifest) -> list[list[int]]:
    rows = {
        n: sum(b.rows.get(table.name, 0) for table in (CLAIMS, MENTIONS)) for n, b in manifest.blocks.items()
    }
    return pack(rows, STRETCH_ROWS)


def _add_names(connection: duckdb.DuckDBPyConnection) -> None:
    """Only of the concepts that are mentioned: the key of each of the vocabulary's names takes too long."""
    spellings = connection.sql(SPELLINGS).to_arrow_table()
    keys = pa.chunked_array(
        (list(map(key, batch["spelling"].to_pylist())) for batch in spellings.to_batches(100_000)),
        pa.string(),
    )
    connection.register("keyed", spellings.append_column("key", keys))
    connection.execute("CREATE TABLE site.names AS FROM keyed WHERE key <> '' ORDER BY key")
    connection.unregister("keyed")
