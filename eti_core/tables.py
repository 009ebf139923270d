"""Every table of the warehouse, declared once.

The models' rows, the Parquet files, the DDL and docs/tables.md all derive from these declarations. A new
table, or a nullable column at the end of one, needs nothing more. Any other change needs a new format.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa

STATE_FOLDER = "_state"
"""All of a warehouse that is not a table. Query engines pass over a name that starts so."""


@dataclass(frozen=True)
class Column:
    name: str
    type: pa.DataType
    description: str
    nullable: bool = False


@dataclass(frozen=True)
class Table:
    name: str
    row: str
    """What one row stands for."""
    key: tuple[str, ...]
    """The columns that identify a row, where any do."""
    columns: tuple[Column, ...]

    def __hash__(self) -> int:
        return hash(self.name)  # Tables are keys everywhere, and hashing all their Arrow types is slow.

    @cached_property
    def empty(self) -> pa.Table:
        return self.schema.empty_table()

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema(pa.field(column.name, column.type, column.nullable) for column in self.columns)

    def of(self, columns: Mapping[str, Any]) -> pa.Table:
        """Rows from arrays or lists of values, by column."""
        return self.conform(pa.table(columns, pa.schema(map(self.schema.field, columns))))

    def conform(self, rows: pa.Table) -> pa.Table:
        """Give rows the declared order and types. A nullable column that they lack is null."""
        if unknown := set(rows.column_names) - set(self.schema.names):
            raise ValueError(f"{self.name} has no column {', '.join(sorted(unknown))}")
        for column in self.columns:
            if column.nullable and column.name not in rows.column_names:
                rows = rows.append_column(column.name, pa.nulls(len(rows), column.type))
        return rows.select(self.schema.names).cast(self.schema)


def rows_of(table: pa.Table, *columns: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(table[name].to_pylist() for name in columns), strict=True)


def _records(**fields: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(fields))


INT, TEXT, FLAG = pa.int32(), pa.string(), pa.bool_()
INTS, TEXTS = pa.list_(INT), pa.list_(TEXT)
SPANS = _records(start_char=INT, end_char=INT)

PMID = Column("pmid", pa.int64(), "The citation's PubMed identifier.")
SENTENCE_ID = Column("sentence_id", INT, "The sentence that holds it.")
CONFIDENCE = Column("confidence", pa.float32(), "The model's confidence, from 0 to 1.")
SENSE = Column("sense", TEXT, "The type of discourse relation, such as Cause or Contrast.", nullable=True)
SUBSENSE = Column(
    "subsense",
    TEXT,
    "The finer sense, such as Reason or Result, which gives the direction (docs/discourse.md).",
    nullable=True,
)
NEGATED = Column("negated", FLAG, "Whether the text denies it.")
SPECULATED = Column("speculated", FLAG, "Whether the text only suggests it.")


def _numbered(name: str) -> Column:
    return Column(name, INT, "Counts from 0 within the citation.")


def _span(what: str) -> tuple[Column, ...]:
    return (
        Column("start_char", INT, f"Where {what} starts."),
        Column("end_char", INT, f"Where {what} ends, exclusive."),
        Column("text", TEXT, "The text between the two offsets."),
    )


DOCUMENTS = Table(
    "documents",
    "current citation",
    ("pmid",),
    (
        PMID,
        Column("version", INT, "The citation's highest version that is not deleted."),
        Column("title", TEXT, "The title, or the empty string."),
        Column("abstract", TEXT, "The abstract, a section to a line, without labels; or the empty string."),
        Column(
            "sections",
            _records(start_char=INT, end_char=INT, label=TEXT, category=TEXT),
            "The labelled parts of a structured abstract.",
        ),
        Column("year", INT, "The year of publication.", nullable=True),
        Column("journal", TEXT, "The journal's title or, for a chapter, the book's.", nullable=True),
        Column("languages", TEXTS, "The article's languages, in NLM's three-letter codes."),
        Column("doi", TEXT, "The article's DOI.", nullable=True),
        Column("pmcid", TEXT, "The article's identifier in PubMed Central.", nullable=True),
        Column("publication_types", TEXTS, "Such as Journal Article or Review."),
        Column(
            "mesh_terms",
            _records(id=TEXT, name=TEXT, major=FLAG, qualifiers=TEXTS),
            "MeSH headings. `major` is true if the heading or one of its qualifiers is a major topic.",
        ),
        Column("chemicals", _records(id=TEXT, name=TEXT), "Indexed substances, with their MeSH identifiers."),
        Column("retracted", FLAG, "Whether NLM marks the article as retracted."),
        Column("source_file", TEXT, "The input that first gave the citation its present content."),
    ),
)

SENTENCES = Table(
    "sentences",
    "sentence",
    ("pmid", "sentence_id"),
    (
        PMID,
        _numbered("sentence_id"),
        *_span("the sentence"),
        Column("section", TEXT, "The label of its section, as written.", nullable=True),
        Column(
            "section_category",
            TEXT,
            "TITLE, or NLM's BACKGROUND, OBJECTIVE, METHODS, RESULTS, CONCLUSIONS or UNASSIGNED.",
            nullable=True,
        ),
        Column("token_starts", INTS, "Where each token starts."),
        Column("token_ends", INTS, "Where each token ends, exclusive."),
        Column("lemmas", TEXTS, "Each token's dictionary form."),
        Column("tags", TEXTS, "Each token's Penn Treebank part of speech."),
        Column("heads", INTS, "Each token's head, as an index from 0 in the sentence; -1 for the root."),
        Column("dependencies", TEXTS, "Each token's relation to its head."),
    ),
)

ENTITIES = Table(
    "entities",
    "mention of an entity",
    ("pmid", "entity_id"),
    (
        PMID,
        _numbered("entity_id"),
        SENTENCE_ID,
        *_span("the mention"),
        Column("type", TEXT, "Such as Gene_or_gene_product or Cell."),
        Column("long_form", TEXT, "What it abbreviates, where the abstract says.", nullable=True),
    ),
)

MENTIONS = Table(
    "mentions",
    "mention of a concept, such as a gene, a drug or a disease",
    ("pmid", "mention_id"),
    (
        PMID,
        _numbered("mention_id"),
        SENTENCE_ID,
        *_span("the mention"),
        Column(
            "type", TEXT, "Gene, Disease, Chemical, Species, Variant, CellLine, CellType, Anatomy or Process."
        ),
        Column(
            "concept_id", TEXT, "Such as `HGNC:11998` or `MESH:D000544`; null where unsure.", nullable=True
        ),
        Column("concept_name", TEXT, "The concept's name, or a gene's symbol.", nullable=True),
        Column("entity_id", INT, "The row of `entities` that it names, if any.", nullable=True),
        CONFIDENCE,
    ),
)

CONCEPTS = Table(
    "concepts",
    "concept of the models' vocabulary",
    ("concept_id",),
    (
        Column("concept_id", TEXT, "Its identifier, as in `mentions`."),
        Column("name", TEXT, "Its name, or a gene's symbol."),
        Column("type", TEXT, "As in `mentions`."),
        Column("synonyms", TEXTS, "Its other names."),
        Column("ancestors", TEXTS, "All concepts above it, such as its families or broader diseases."),
        Column(
            "xrefs", TEXTS, "Its identifiers elsewhere, as in NCBI Gene, UniProt, Ensembl, ChEBI or Mondo."
        ),
    ),
)

TRIGGERS = Table(
    "triggers",
    "word or phrase that states an event",
    ("pmid", "trigger_id"),
    (
        PMID,
        _numbered("trigger_id"),
        SENTENCE_ID,
        *_span("the trigger"),
        Column("type", TEXT, "The type of event, such as Positive_regulation."),
        CONFIDENCE,
    ),
)

EVENTS = Table(
    "events",
    "event",
    ("pmid", "event_id"),
    (
        PMID,
        _numbered("event_id"),
        Column("event_key", TEXT, "A hash of the event's content, which survives a new extraction."),
        Column("trigger_id", INT, "The trigger that states it."),
        SENTENCE_ID,
        Column("type", TEXT, "The type of event."),
        Column("trigger", TEXT, "The trigger's text."),
        Column("theme", TEXT, "What it happens to; several are joined by `; `.", nullable=True),
        Column("cause", TEXT, "What brings it about; several are joined by `; `.", nullable=True),
        NEGATED,
        SPECULATED,
        CONFIDENCE,
        Column(
            "truncated",
            FLAG,
            "Whether its sentence was so crowded that the bound on work was hit, and events may be missing.",
            nullable=True,
        ),
    ),
)

ARGUMENTS = Table(
    "arguments",
    "role in an event",
    (),
    (
        PMID,
        Column("event_id", INT, "The event that has the role."),
        Column("role", TEXT, "Such as Theme, Cause or Site."),
        Column("entity_id", INT, "The entity that fills the role, unless an event does.", nullable=True),
        Column("argument_event_id", INT, "The event that fills it, unless an entity does.", nullable=True),
    ),
)

RELATIONS = Table(
    "relations",
    "regulation or enzyme's modification, flattened",
    (),
    (
        PMID,
        Column("event_id", INT, "The event that it comes from."),
        SENTENCE_ID,
        Column(
            "subject",
            TEXT,
            "What regulates, by its long form; null if the text names no cause.",
            nullable=True,
        ),
        Column("subject_type", TEXT, "The type of that entity, or of that event.", nullable=True),
        Column(
            "sign", INT, "1 if it promotes, -1 if it inhibits, 0 if unknown, composed through nested events."
        ),
        Column(
            "object",
            TEXT,
            "What is regulated, by its long form; the trigger of a process that has no Theme.",
            nullable=True,
        ),
        Column("object_type", TEXT, "The type of that entity, or of that event.", nullable=True),
        Column(
            "process",
            TEXT,
            "The regulated event's type, such as Gene_expression; null if the object itself is regulated.",
            nullable=True,
        ),
        NEGATED,
        SPECULATED,
        CONFIDENCE,
    ),
)


def _end(side: str) -> tuple[Column, ...]:
    return (
        Column(f"{side}_mention_id", INT, f"The {side}'s row of `mentions`."),
        Column(f"{side}_id", TEXT, "Its `concept_id`; null if it has none.", nullable=True),
        Column(f"{side}_name", TEXT, "Its concept's name, or else its long form or its text."),
        Column(f"{side}_type", TEXT, "Its type, as in `mentions`."),
    )


CLAIMS = Table(
    "claims",
    "thing that a sentence says of two mentions",
    ("pmid", "claim_id"),
    (
        PMID,
        _numbered("claim_id"),
        Column("sentence_id", INT, "The sentence of its mentions, or the later of their two."),
        *_end("subject"),
        Column(
            "predicate", TEXT, "`regulates`, `binds`, `metabolises`, `treats`, `causes` or `associated_with`."
        ),
        *_end("object"),
        Column(
            "sign", INT, "1, -1 or 0: the net effect on the object's `aspect`, or the sign of a correlation."
        ),
        Column(
            "aspect",
            TEXT,
            "`amount`, `activity`, `localization`, or a modification, as `phosphorylation`; null if unsaid.",
            nullable=True,
        ),
        Column("site", TEXT, "The residue that is modified, such as `S396`.", nullable=True),
        Column("direct", FLAG, "The text makes the subject the enzyme, ligand or partner itself."),
        NEGATED,
        SPECULATED,
        Column("novel", FLAG, "It is the paper's own finding, not background."),
        Column("species_id", TEXT, "The species in which it was seen; null where unclear.", nullable=True),
        Column("context_id", TEXT, "The cell line, cell type or tissue; null where unclear.", nullable=True),
        Column("event_id", INT, "The event that it comes from, if one.", nullable=True),
        Column("confidence", pa.float32(), "The chance that it is right, from 0 to 1."),
    ),
)

CONNECTIVES = Table(
    "connectives",
    "discourse connective",
    ("pmid", "connective_id"),
    (
        PMID,
        _numbered("connective_id"),
        SENTENCE_ID,
        *_span("its first part"),
        Column("spans", SPANS, "All of its parts, such as the two of `not only … but also`."),
        CONFIDENCE,
        SENSE,
        SUBSENSE,
        Column(
            "arg1_spans",
            SPANS,
            "The argument that it points back to, in its sentence or the one before; empty if none.",
            nullable=True,
        ),
        Column("arg2_spans", SPANS, "The argument that the connective is attached to.", nullable=True),
    ),
)

EVENT_LINKS = Table(
    "event_links",
    "pair of events that a connective relates",
    (),
    (
        PMID,
        Column("connective_id", INT, "The connective that relates them."),
        SENSE,
        SUBSENSE,
        Column("arg1_event_id", INT, "The main finding of its Arg1."),
        Column("arg2_event_id", INT, "The main finding of its Arg2."),
    ),
)

CHANGES = Table(
    "changes",
    "citation that a run added, revised or deleted",
    (),
    (
        PMID,
        Column("change", TEXT, "`added`, `revised` or `deleted`."),
        Column("run_id", INT, "The run that made the change. Runs count from 1."),
        Column("applied_at", pa.timestamp("us", "UTC"), "When the run applied it."),
        Column("commit_id", INT, "The commit that made the change. It only rises, and a run may make many."),
    ),
)

REJECTS = Table(
    "rejects",
    "record that could not be used",
    (),
    (
        Column("pmid", pa.int64(), "The record's PMID, if it has a valid one.", nullable=True),
        Column("source_file", TEXT, "The input that held it."),
        Column("reason", TEXT, "Where it is in that file, and what is wrong with it."),
    ),
)

LOGS = (CHANGES, REJECTS)
"""The tables that only grow."""
