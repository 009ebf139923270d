"""Abstracts with their mentions and claims, in PubTator's format."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pyarrow.compute as pc

from eti_core.claims.by_abstract import ClaimedText, Row, format_claimed
from eti_core.tables import CLAIMS, DOCUMENTS, MENTIONS, rows_of
from etl.console.visible import visible
from etl.files import parquet
from etl.warehouse.snapshot import Warehouse

CITATIONS_PER_BATCH = 500
MARKER = re.compile(r"\|(?=[ta]\|)")
"""Readers take any line with `|t|` for a title, and statistics are written so."""


def write_pubtator(warehouse: Warehouse, concepts: list[str] | None, file: BinaryIO) -> int:
    """With `concepts`, only the citations that mention one. Returns how many were written."""
    count = 0
    for block in warehouse.blocks(DOCUMENTS):
        wanted = None if concepts is None else _mentioning(warehouse, block, concepts)
        if wanted is None or len(wanted):
            for text in _texts(warehouse, block, wanted):
                file.write(format_claimed([text]).encode())
                count += 1
    return count


def _mentioning(warehouse: Warehouse, block: int, concepts: list[str]) -> parquet.Pmids:
    is_wanted = pc.field("concept_id").isin(concepts)
    mentions = warehouse.scan(MENTIONS, block, columns=["pmid", "concept_id"])
    pmids = [parquet.pmids_of(rows.filter(is_wanted)) for rows in mentions]
    return np.unique(np.concatenate([np.empty(0, np.int64), *pmids]))


def _texts(warehouse: Warehouse, block: int, wanted: parquet.Wanted) -> Iterator[ClaimedText]:
    cursors = [parquet.Cursor(warehouse.scan(table, block, wanted)) for table in (MENTIONS, CLAIMS)]
    for documents in warehouse.scan(DOCUMENTS, block, wanted, ["pmid", "title", "abstract"]):
        for start in range(0, len(documents), CITATIONS_PER_BATCH):
            batch = documents.slice(start, CITATIONS_PER_BATCH)
            mentions, claims = (_by_pmid(cursor, parquet.pmids_of(batch)[-1] + 1) for cursor in cursors)
            for pmid, title, abstract in rows_of(batch, "pmid", "title", "abstract"):
                yield ClaimedText.of(str(pmid), _text(title, abstract), mentions[pmid], claims[pmid])


def _by_pmid(cursor: parquet.Cursor, end: int) -> dict[int, list[Row]]:
    grouped = defaultdict[int, list[Row]](list)
    for rows in cursor.until(end):
        for row in rows.to_pylist():
            grouped[row["pmid"]].append(row)
    return grouped


def _text(title: str, abstract: str) -> str:
    """A character is only ever replaced by one other, so the offsets hold."""
    text = "\n".join([title.replace("\n", " "), abstract]).replace("\r", " ")
    return MARKER.sub("¦", visible(text))
