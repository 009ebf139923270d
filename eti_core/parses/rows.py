"""Rows that are numbered within their documents, as those of `entities` and `events` are."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from eti_core.learning.arrays import Indices


def in_batch(pmids: ArrayLike, numbers: ArrayLike) -> Indices:
    """One number for a document and a number within it, which sorts as the two do."""
    return (np.asarray(pmids, np.int64) << 32) + np.asarray(numbers, np.int64)


def in_order(rows: pa.Table, id_column: str) -> pa.Table:
    """By `pmid` and then by this column, as they nearly always are already."""
    if np.all(np.diff(_keys(rows, id_column)) >= 0):
        return rows.combine_chunks()
    return rows.sort_by([("pmid", "ascending"), (id_column, "ascending")])


def rows_named(table: pa.Table, id_column: str, others: pa.Table, column: str) -> Indices:
    """The row of `table` that each of the others names in `column`, or -1."""
    found = pc.index_in(_keys(others, column), pa.array(_keys(table, id_column)))
    return found.fill_null(-1).to_numpy().astype(np.int64)


def _keys(rows: pa.Table, column: str) -> Indices:
    return in_batch(rows["pmid"].to_numpy(), rows[column].cast(pa.int64()).fill_null(-1).to_numpy())
