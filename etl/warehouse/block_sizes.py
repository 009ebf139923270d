"""How many PMIDs a block spans: few enough that a task can hold it, and not so few that files are tiny."""

from collections import Counter
from collections.abc import Mapping

from eti_core.errors import EtiError
from etl.warehouse.manifest import Manifest

STANDARD = 100_000
COARSER = (10_000_000, 1_000_000)
MOST_CITATIONS = 500_000
"""In one block. Ingest holds a block's ledger and its new documents in memory."""


def choose(spread: Counter[int]) -> tuple[int, Counter[int]]:
    """The coarsest size whose blocks get no more records than a standard one can, and the records by block.

    `spread` counts the records by standard block.
    """
    for size in COARSER:
        blocks: Counter[int] = Counter()
        for block, records in spread.items():
            blocks[block * STANDARD // size] += records
        if max(blocks.values()) <= STANDARD:
            return size, blocks
    return STANDARD, spread


def check_room(manifest: Manifest, arriving: Mapping[int, int]) -> None:
    for block, records in arriving.items():
        if min(manifest.entries(block) + records, len(manifest.pmids(block))) > MOST_CITATIONS:
            raise _too_coarse(len(manifest.pmids(block)), "this many citations")


def check_for_feed(block_size: int | None) -> None:
    if block_size and block_size > MOST_CITATIONS:
        raise _too_coarse(block_size, "all of Medline")


def _too_coarse(block_size: int, purpose: str) -> EtiError:
    return EtiError(
        f"The warehouse's blocks of {block_size:,} PMIDs are too coarse for {purpose}. Make finer "
        f"ones, without parsing again: eti copy WAREHOUSE --out NEW --block-size {STANDARD}"
    )
