"""The citations that a model has yet to work on, and their division into tasks by size of text."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from math import ceil

import numpy as np
import pyarrow as pa

from etl.warehouse.ledger import Mask
from etl.warehouse.manifest import Manifest

MOST_CHARS_PER_TASK = 4_000_000
"""Under a minute of parsing, which is all that a lost executor takes with it."""
FEWEST_CHARS_PER_TASK = 200_000
"""Less would not be worth what Spark spends on a task, and a model on a batch."""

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

    def entries(self, ledger: pa.Table, select: Selection) -> pa.Table:
        """Their `pmid` and `text_size`."""
        selected = ledger.select(["pmid", "text_size"]).filter(select(ledger))
        sizes = selected["text_size"].to_numpy().astype(np.int64)
        starts = np.cumsum(sizes) - sizes
        return selected.filter((self.start <= starts) & (starts < self.end))


def share_text(sizes: Mapping[int, int], cores: int) -> list[list[Slice]]:
    """Cut the text into tasks, however it lies in blocks."""
    edges = [0, *accumulate(_shares(sum(sizes.values()), cores))]
    tasks: list[list[Slice]] = [[] for _ in edges[1:]]
    origin = 0
    for block, size in sorted(sizes.items()):
        for task in range(bisect_right(edges, origin) - 1, bisect_right(edges, origin + size - 1)):
            tasks[task].append(Slice(block, edges[task] - origin, edges[task + 1] - origin))
        origin += size
    return tasks


def _shares(left: int, cores: int) -> Iterator[int]:
    """Each round of tasks takes half of what is left, so at the end no core waits long for another."""
    while left > 2 * cores * FEWEST_CHARS_PER_TASK:
        share = min(left // (2 * cores), MOST_CHARS_PER_TASK)
        yield from [share] * cores
        left -= share * cores
    count = min(cores, ceil(left / FEWEST_CHARS_PER_TASK))
    yield from ((left + number) // count for number in range(count))
