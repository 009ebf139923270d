"""The names of a batch, as columns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eti_core.learning.arrays import Doubles, Indices, Mask, ranges


@dataclass(frozen=True, eq=False)
class Spans:
    """For each name, its first token and its end token among all of the batch."""

    first: Indices
    end: Indices
    type: NDArray[np.object_]
    confidence: Doubles

    @classmethod
    def of(cls, first: ArrayLike, end: ArrayLike, type: ArrayLike, confidence: ArrayLike) -> Self:
        """One type, or one confidence, may stand for all."""
        edges = np.asarray(first, np.int64), np.asarray(end, np.int64)
        return cls(*np.broadcast_arrays(*edges, np.asarray(type, object), np.asarray(confidence, float)))

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, rows: Indices | Mask) -> Self:
        return replace(self, **{name: column[rows] for name, column in vars(self).items()})

    def __add__(self, other: Self) -> Self:
        return replace(self, **{name: np.append(own, vars(other)[name]) for name, own in vars(self).items()})

    def are(self, types: Iterable[str]) -> Mask:
        return np.fromiter(map(set(types).__contains__, self.type), bool, len(self))

    def in_order(self) -> Self:
        return self[np.lexsort((self.end, self.first))]

    def owners(self, tokens: int) -> Indices:
        """For each of so many tokens, the last row that covers it, or -1."""
        found, (rows, covered) = np.full(tokens, -1), ranges(self.first, self.end)
        found[covered] = rows
        return found

    def without_overlap(self) -> Self:
        """In the order of the text. Of two that overlap, the one that is listed first stays."""
        rows, tokens = ranges(self.first, self.end)
        rivals = np.unique(rows[np.bincount(tokens)[tokens] > 1])
        kept, taken = np.ones(len(self), bool), set[int]()
        own_tokens = map(range, self.first[rivals].tolist(), self.end[rivals].tolist())
        for row, own in zip(rivals.tolist(), own_tokens, strict=True):
            if taken.isdisjoint(own):
                taken.update(own)
            else:
                kept[row] = False
        return self[kept].in_order()


def next_marked(marks: Mask, places: Indices) -> Indices:
    """The first marked place from each of `places` on, or the end."""
    marked = np.append(np.flatnonzero(marks), len(marks))
    return marked[np.searchsorted(marked, places)]
