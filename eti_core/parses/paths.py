"""The ways through the dependency tree between many pairs of tokens at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eti_core.learning.arrays import Indices, Mask, number_within, ranges
from eti_core.learning.hashing import Hashes, join

# A path climbs and descends this far at most. One that would be longer has only its first and last step.
MAX_HEIGHT = 7


@dataclass(frozen=True, eq=False)
class Paths:
    """A row for each step of each path. A step follows the dependency of the token `low` up or down."""

    owners: Indices
    low: Indices
    up: Mask
    # For each path: its highest token, or -1 if it is too long.
    tops: Indices

    @classmethod
    def between(cls, heads: Indices, sources: Indices, targets: Indices) -> Self:
        """`heads` has a last cell of -1, which the index -1 finds."""
        chains = np.empty((2, MAX_HEIGHT + 1, len(sources)), np.int32)
        tokens = chains[:, 0] = np.stack([sources, targets])
        for height in range(MAX_HEIGHT):
            tokens = chains[:, height + 1] = heads.take(tokens)
        meets = chains[0][:, None] == np.where(chains[1] < 0, -2, chains[1])
        climb, descent = _leading_misses(meets.any(axis=1)), _leading_misses(meets.any(axis=0))
        found = climb <= MAX_HEIGHT
        climb, descent = np.where(found, climb, 1), np.where(found, descent, 1)
        owners, steps = ranges(np.zeros_like(climb), climb + descent)
        up = steps < climb.take(owners)
        rows = np.where(up, steps, (MAX_HEIGHT + climb + descent).take(owners) - steps)
        low = chains.take(rows * len(sources) + owners).astype(np.int64)
        return cls(owners, low, up, np.where(found, chains[0, climb, np.arange(len(sources))], -1))

    def without(self, dropped: Mask) -> "Paths":
        kept = np.flatnonzero(~dropped)
        return Paths(self.owners.take(kept), self.low.take(kept), self.up.take(kept), self.tops)

    def only(self, wanted: Mask) -> "Paths":
        """These paths, numbered anew."""
        steps = self.without(~wanted[self.owners])
        return Paths((wanted.cumsum() - 1)[steps.owners], steps.low, steps.up, self.tops[wanted])

    @cached_property
    def lengths(self) -> Indices:
        return np.bincount(self.owners, minlength=len(self.tops))

    @cached_property
    def places(self) -> NDArray[np.int32]:
        return number_within(self.owners)

    @cached_property
    def is_last(self) -> Mask:
        return self.owners != np.append(self.owners[1:], -1)

    @cached_property
    def is_first(self) -> Mask:
        return np.roll(self.is_last, 1)

    @cached_property
    def is_inner(self) -> Mask:
        """Whether the step does not touch the path's highest token."""
        climbs_on = self.up & ~self.is_last & np.roll(self.up, -1)
        return climbs_on | (~self.up & ~self.is_first & ~np.roll(self.up, 1))

    def whole(self, steps: Hashes) -> Hashes:
        """One hash for each path, of a value for each of its steps in order."""
        hashes = (self.tops < 0).astype(np.uint64)
        mixed = join("step", steps, self.places)
        np.add.at(hashes, self.owners, mixed ^ mixed >> np.uint64(31))
        return hashes

    def at(self, chosen: Mask, steps: Hashes) -> Hashes:
        """For each path, the value of its one chosen step, or 0."""
        hashes = np.zeros(len(self.tops), np.uint64)
        rows = np.flatnonzero(chosen)
        hashes[self.owners.take(rows)] = steps.take(rows)
        return hashes


def _leading_misses(hits: Mask) -> Indices:
    """How many rows of each column come before its first hit. `argmax` is slow along this axis."""
    missed, counts = np.ones(hits.shape[1], bool), np.zeros(hits.shape[1], np.uint8)
    for row in hits:
        missed &= ~row
        counts += missed
    return counts.astype(np.int64)
