"""Dropping the citations that a new baseline no longer holds. NLM sends no deletion for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from eti_core.tables import REJECTS
from etl.files import parquet
from etl.spark.tasks import Cluster
from etl.stages.ingest import apply
from etl.warehouse.hashes import deletions_of
from etl.warehouse.ledger import from_nlm
from etl.warehouse.manifest import Manifest
from etl.warehouse.ranks import NlmFile
from etl.warehouse.snapshot import Warehouse
from etl.warehouse.transaction import Transaction


@dataclass(frozen=True)
class Vanished:
    """The live versions that came from NLM before a year, and have not been seen since."""

    year: int
    versions: dict[int, int]
    """By block."""
    citations: int
    """Those that have no other version."""
    rejected: parquet.Pmids
    """Those that are spared, because NLM did send them again, in records that could not be used."""


def blocks_from_before(manifest: Manifest, year: int) -> list[int]:
    return [n for n, block in sorted(manifest.blocks.items()) if any(seen < year for seen in block.years)]


def find_vanished(warehouse: Warehouse, year: int) -> Vanished:
    blocks = blocks_from_before(warehouse.manifest, year)
    rejected = _rejected_since(warehouse, year) if blocks else np.empty(0, np.int64)
    versions, citations = {}, 0
    for block in blocks:
        ledger = warehouse.ledger(block)
        if len(gone := parquet.pmids_of(_unseen(ledger, year, rejected))):
            versions[block] = len(gone)
            live = parquet.pmids_of(ledger)[~ledger["deleted"].to_numpy()]
            pmids, lost = np.unique(gone, return_counts=True)
            had = np.searchsorted(live, pmids, side="right") - np.searchsorted(live, pmids)
            citations += int((lost == had).sum())
    return Vanished(year, versions, citations, rejected)


def expire(cluster: Cluster, transaction: Transaction, vanished: Vanished) -> None:
    """Delete them as a file would that came just before the year's first."""
    apply(cluster, transaction, vanished.versions, partial(_deletions, vanished))


def _rejected_since(warehouse: Warehouse, year: int) -> parquet.Pmids:
    pmids: set[int] = set()
    for path in warehouse.files(REJECTS):
        for rows in warehouse.read(REJECTS, path):
            place = NlmFile.named(rows["source_file"][0].as_py())  # Each input has a file of its own.
            if place and place.year >= year:
                pmids.update(rows["pmid"].drop_null().to_pylist())
    return np.array(sorted(pmids), np.int64)


def _unseen(ledger: pa.Table, year: int, rejected: parquet.Pmids) -> pa.Table:
    live = from_nlm(ledger)
    is_older = live["rank"].to_numpy() < NlmFile(year, 0).rank
    return live.filter(is_older & ~np.isin(parquet.pmids_of(live), rejected))


def _deletions(vanished: Vanished, warehouse: Warehouse, blocks: Sequence[int]) -> parquet.Rows:
    for block in blocks:
        gone = _unseen(warehouse.ledger(block), vanished.year, vanished.rejected)
        yield deletions_of(gone, NlmFile(vanished.year, 0).rank)
