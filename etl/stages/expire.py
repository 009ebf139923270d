"""Dropping the citations that a new baseline no longer holds. NLM sends no deletion for them."""

from collections.abc import Sequence
from functools import partial

import pyarrow as pa

from etl import parquet
from etl.readers.records import Deletion
from etl.stages.ingest import apply
from etl.tasks import Cluster
from etl.warehouse.ledger import from_nlm
from etl.warehouse.manifest import Manifest
from etl.warehouse.ranks import NlmFile
from etl.warehouse.snapshot import Warehouse
from etl.warehouse.transaction import Transaction
from etl.warehouse.versions import RECORDS, records_table


def vanished(manifest: Manifest, year: int) -> dict[int, int]:
    """By block, the live versions that came from NLM before `year` and have not been seen since."""
    counts = {
        number: sum(count for seen, count in block.years.items() if seen < year)
        for number, block in manifest.blocks.items()
    }
    return {number: count for number, count in counts.items() if count}


def expire(cluster: Cluster, transaction: Transaction, year: int) -> None:
    """Delete them as a file would that came just before the year's first."""
    rank = NlmFile(year, 0).rank
    apply(cluster, transaction, vanished(transaction.manifest, year), partial(_deletions, rank))


def _deletions(rank: int, warehouse: Warehouse, blocks: Sequence[int]) -> pa.Table:
    def in_block(block: int) -> pa.Table:
        live = from_nlm(warehouse.ledger(block))
        keys = live.filter(live["rank"].to_numpy() < rank).select(Deletion._fields)
        return records_table([Deletion(**key) for key in keys.to_pylist()], "", rank)

    return parquet.gather(map(in_block, blocks), RECORDS)
