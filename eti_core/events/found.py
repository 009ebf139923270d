"""The events of a batch, as the model leaves them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eti_core.corpora.standoff import Mention
from eti_core.events.assembly import Candidate
from eti_core.events.grammar import Grammar
from eti_core.events.mentions import Mentions
from eti_core.events.network import Floats
from eti_core.events.trees import Event


@dataclass(frozen=True)
class Found:
    mentions: Mentions
    grammar: Grammar
    # Each comes after those that it holds.
    events: list[Candidate]
    confidence: Floats
    # For each event: negated, and speculated.
    flags: NDArray[np.bool_]
    # The triggers at which a bound on work was hit.
    truncated: list[int]


def as_trees(events: Sequence[Candidate], spans: Sequence[Mention], roles: Sequence[str]) -> list[Event]:
    trees: list[Event] = []
    for trigger, arguments, *_ in events:
        fillers = ((roles[role], spans[at] if held < 0 else trees[held]) for role, at, held in arguments)
        trees.append(Event(spans[trigger], frozenset(fillers)))
    return trees
