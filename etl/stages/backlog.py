"""The citations that a model has yet to work on, and their division into tasks by size of text."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from math import ceil

import numpy as np
import pyarrow as pa

from etl.parquet import Pmids, pmids_of
from etl.warehouse.ledger import Mask
from etl.warehouse.manifest import Manifest

MOST_CHARS_PER_TASK = 4_000_000
"""About a minute of parsing, which is all that a lost executor takes with it."""
FEWEST_CHARS_PER_TASK = 50_000
TASKS_PER_CORE = 4

Selection = Callable[[pa.Table], Mask]
"""Picks entries from a ledger, and so from its tallies too."""


def totals(
    manifest: Manifest, select: Selection, measure: str, blocks: Collection[int] | None = None
) -> dict[int, int]:
    """The `entries` or the `text_size` that is selected in each block that has any."""
    tallies = [
        {"block": block, **tally.model_dump()}
        for block in sorted(manifest.blocks if blocks is None else blocks)
        for tally in manifest.blocks[block].tallies
    ]
    if not tallies:
        return {}
    table = pa.Table.from_pylist(tallies)
    sums = table.filter(select(table)).group_by("block", use_threads=False).aggregate([(measure, "sum")])
    return dict(zip(sums["block"].to_pylist(), sums[f"{measure}_sum"].to_pylist(), strict=True))


@dataclass(frozen=True)
class Slice:
    """Lay a block's selected texts end to end: these are the ones that start from `start` up to `end`."""

    block: int
    start: int
    end: int

    def pmids(self, ledger: pa.Table, select: Selection) -> Pmids:
        selected = select(ledger)
        sizes = ledger["text_size"].to_numpy()[selected].astype(np.int64)
        starts = np.cumsum(sizes) - sizes
        return pmids_of(ledger)[selected][(self.start <= starts) & (starts < self.end)]


def share_text(sizes: Mapping[int, int], cores: int) -> list[list[Slice]]:
    """Give every task as much text as the next, however the text lies in blocks."""
    total = sum(sizes.values())
    enough = cores * ceil(total / MOST_CHARS_PER_TASK / cores)
    count = max(enough, TASKS_PER_CORE * cores)
    share = max(ceil(total / count), FEWEST_CHARS_PER_TASK)
    tasks: list[list[Slice]] = [[] for _ in range(ceil(total / share))]
    origin = 0
    for block, size in sorted(sizes.items()):
        for task in range(origin // share, (origin + size - 1) // share + 1):
            tasks[task].append(Slice(block, task * share - origin, (task + 1) * share - origin))
        origin += size
    return tasks
