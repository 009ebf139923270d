"""An event over the mentions of a batch, which are known by their places."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from eti_core.learning.arrays import Indices, Mask


class Argument(NamedTuple):
    role: int
    mention: int
    # Where the mention is a trigger, which of its events is meant. Otherwise -1.
    event: int = -1


class Candidate(NamedTuple):
    trigger: int
    arguments: tuple[Argument, ...]
    # The probability of its own frame, and that times the probabilities of all the frames within it.
    own: float = 1.0
    joint: float = 1.0
    depth: int = 1


class Edges(NamedTuple):
    """Events as arrays: the trigger of each, and then a row for each of their arguments."""

    triggers: Indices
    owners: Indices
    roles: Indices
    fillers: Indices
    held: Indices

    @classmethod
    def of(cls, events: Sequence[Candidate]) -> Self:
        triggers, arguments = [event.trigger for event in events], [event.arguments for event in events]
        owners = np.repeat(np.arange(len(events)), list(map(len, arguments)))
        cells = np.fromiter(chain.from_iterable(chain.from_iterable(arguments)), np.int64)
        return cls(np.array(triggers, np.int64), owners, *cells.reshape(-1, 3).T)

    def any(self, marked: Mask) -> Mask:
        """The events that have one of these arguments."""
        return np.bincount(self.owners[marked], minlength=len(self.triggers)) > 0

    def holding(self, events: Mask) -> Mask:
        """The events that hold one of these, at any depth."""
        return self._reached(events, self.held, self.owners)

    def within(self, events: Mask) -> Mask:
        """The events that one of these holds, at any depth."""
        return self._reached(events, self.owners, self.held)

    def _reached(self, events: Mask, sources: Indices, targets: Indices) -> Mask:
        sources, targets, found = sources[self.held >= 0], targets[self.held >= 0], np.zeros_like(events)
        while not found[further := targets[(events | found)[sources]]].all():
            found[further] = True
        return found


def renumbered(events: Iterable[Candidate], places: Sequence[int]) -> list[Candidate]:
    """The events, with `places[n]` wherever they hold the event `n`."""

    def moved(event: Candidate) -> Candidate:
        trigger, arguments = event[:2]
        held = [Argument(role, at, places[held] if held >= 0 else -1) for role, at, held in arguments]
        return Candidate(trigger, tuple(held), *event[2:])

    return [moved(event) if event.depth > 1 else event for event in events]
