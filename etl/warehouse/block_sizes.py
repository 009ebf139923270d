"""How many PMIDs a block spans: few enough that a change costs little, and not so few that files are tiny."""

from collections import Counter
from collections.abc import Mapping

from eti_core.errors import EtiError
from etl.warehouse.manifest import Manifest

STANDARD = 10_000
"""A new text rewrites its block in every table. All of PubMed has 4,100 of these, and a night's 500 scattered
texts fall in 11% of them. They would fall in 70% of blocks ten times as wide."""
SPARSE = 100_000
COARSE = (10_000_000, 1_000_000)
MOST_IN_A_COARSE_BLOCK = 100_000
FEWEST_IN_A_STANDARD_BLOCK = 1000
"""On average."""
MOST_CITATIONS = 500_000
"""In one block. Ingest holds a block's ledger and its new documents in memory."""


def choose(spread: Counter[int], more_follow: bool = False) -> tuple[int, Counter[int]]:
    """A size that suits the first records, and those by block. `spread` counts them by standard block."""
    for size in () if more_follow else COARSE:
        if max((blocks := _regrouped(spread, size)).values()) <= MOST_IN_A_COARSE_BLOCK:
            return size, blocks
    size = STANDARD if spread.total() >= FEWEST_IN_A_STANDARD_BLOCK * len(spread) else SPARSE
    return size, _regrouped(spread, size)


def _regrouped(spread: Counter[int], size: int) -> Counter[int]:
    blocks: Counter[int] = Counter()
    for block, records in spread.items():
        blocks[block * STANDARD // size] += records
    return blocks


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
