"""Records as rows, with the hashes by which a ledger knows them."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from eti_core.learning.arrays import Mask
from eti_core.tables import DOCUMENTS, rows_of
from etl.files.parquet import only, pmids_of
from etl.readers.records import Citation, Deletion
from etl.warehouse.ledger import LEDGER
from etl.warehouse.manifest import Input

FACTS = ("rank", "deleted", "content_hash", "text_hash", "sections_hash", "text_size")
"""What a record tells the ledger about a version."""
RECORDS = pa.schema([*DOCUMENTS.schema, *map(LEDGER.field, FACTS)])
ROW_NAMES = (*Citation._fields, "source_file", *FACTS)
FIRST_FIELDS = 14
"""How many a `Citation` had in format 1."""


def records_table(records: Sequence[Citation | Deletion], source_file: str, rank: int) -> pa.Table:
    """Records in order of PMID, and otherwise as they came."""
    rows = [_row(record, source_file, rank) for record in sorted(records, key=lambda record: record.pmid)]
    return pa.Table.from_pylist(rows, RECORDS)


def deletions_of(entries: pa.Table, rank: int) -> pa.Table:
    """The records that would delete some of a ledger's entries."""
    return records_table([Deletion(*key) for key in rows_of(entries, *Deletion._fields)], "", rank)


def stored_records(documents: pa.Table, ranks: Mapping[str, int]) -> pa.Table:
    """The records that gave some rows of `documents`, with the ranks of their inputs' names."""

    def as_read(value: Any) -> Any:
        is_nested = isinstance(value, list) and value and isinstance(value[0], dict)
        return [tuple(part.values()) for part in value] if is_nested else value

    rows = []
    for document in documents.to_pylist():
        citation, name = Citation(*(as_read(document[f]) for f in Citation._fields)), document["source_file"]
        rows.append(_row(citation, name, ranks.get(name, 0)))
    return pa.Table.from_pylist(rows, RECORDS)


def vouched_for(documents: pa.Table, ledger: pa.Table, inputs: Sequence[Input]) -> pa.Table:
    """Those rows of `documents` that are just what the ledger says that they should be."""
    facts = ["pmid", "version", "content_hash"]
    current = set(rows_of(only(ledger.filter(ledger["current"]), pmids_of(documents)), *facts))
    records = stored_records(documents, {applied.name: applied.rank for applied in inputs})
    is_current = np.array([row in current for row in rows_of(records, *facts)], bool)
    return documents.filter(is_current & (records["rank"].to_numpy() > 0))


def with_keys_in(rows: pa.Table, others: pa.Table) -> Mask:
    """Which rows have the PMID and the version of one of the others."""
    keys = [pmids_of(table) << 32 | table["version"].to_numpy() for table in (rows, others)]
    return np.isin(*keys)


def _row(record: Citation | Deletion, source_file: str, rank: int) -> dict[str, object]:
    deleted = isinstance(record, Deletion)
    citation = record if isinstance(record, Citation) else Citation(record.pmid, record.version)
    text_hash, sections_hash = _hash(citation.title, citation.abstract), _hash(citation.sections)
    text_size = len(citation.title) + 1 + len(citation.abstract)
    facts = rank, deleted, _content_hash(citation, text_hash), text_hash, sections_hash, text_size
    return dict(zip(ROW_NAMES, (*citation, source_file, *facts), strict=True))


def _content_hash(citation: Citation, text_hash: int) -> int:
    """A later field counts only where it has a value, so that declaring one revises no citation."""
    later = zip(citation._fields[FIRST_FIELDS:], citation[FIRST_FIELDS:], strict=True)
    first = citation._replace(title="", abstract="")[:FIRST_FIELDS]
    return _hash(text_hash, first, *((name, value) for name, value in later if value is not None))


def _hash(*values: object) -> int:
    """Part of the stored format: another hash would make every citation look revised."""
    digest = hashlib.blake2b(json.dumps(values).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)
