"""Dividing the citations that a stage works on into tasks, by size of text."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from math import ceil

import numpy as np
import pyarrow as pa

from etl.warehouse.backlog import Selection

MOST_CHARS_PER_TASK = 4_000_000
"""Some seconds of parsing, which is all that a lost executor takes with it."""
FEWEST_CHARS_PER_TASK = 200_000
"""Less would not be worth what Spark spends on a task, and a model on a batch."""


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
    """Each round takes three quarters of what is left, so at the end no core waits long for another."""
    while left > 2 * cores * FEWEST_CHARS_PER_TASK:
        share = min(3 * left // (4 * cores), left // cores - FEWEST_CHARS_PER_TASK, MOST_CHARS_PER_TASK)
        yield from [share] * cores
        left -= share * cores
    count = min(cores, ceil(left / FEWEST_CHARS_PER_TASK))
    yield from ((left + number) // count for number in range(count))
