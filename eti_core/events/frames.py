"""Frames: a trigger with a mention in each role of a valid shape. These are the candidates for events."""

from functools import lru_cache
from itertools import chain, combinations, pairwise, product
from typing import Self

import numpy as np
from scipy.special import expit

from eti_core.events.candidates import Argument
from eti_core.events.grammar import MAX_ARGUMENTS, Grammar
from eti_core.events.lists import repeats
from eti_core.events.pairs import Pairs
from eti_core.events.reader import Opinion
from eti_core.learning.arrays import Floats, Indices, Mask, ranks

READER_SHARE = 0.55
MIN_EDGE_PROBABILITY = 0.04
# Bounds on the work for one trigger. The likeliest edges and frames are kept.
MAX_EDGES = 16
MAX_FRAMES = 48
# Losing less than this to a bound loses no event, and is not recorded.
LIKELY = 0.4


class Frames:
    """An edge is a pair with a role. `members` has each frame's edges, and then -1."""

    def __init__(
        self, pairs: Pairs, probabilities: Floats, grammar: Grammar, verdicts: Floats | None = None
    ) -> None:
        """`verdicts` are the reader's, on the triggers of the pairs' portion."""
        self.pairs, self.probabilities, self.mentions = pairs, probabilities, pairs.mentions
        # For each mention, and for the filler -1.
        self.verdicts = np.ones(len(self.mentions) + 1, np.float32)
        self.verdicts[pairs.portion] = 1 if verdicts is None else expit(verdicts)
        pair, role = np.nonzero(probabilities >= MIN_EDGE_PROBABILITY)
        chance, trigger = probabilities[pair, role], pairs.triggers[pair]
        kept = _among_best(trigger, chance, MAX_EDGES)
        overflowing = trigger[~kept & (chance >= LIKELY)]
        order = np.flatnonzero(kept)[np.lexsort((role[kept], trigger[kept]))]
        # These four have a last cell for the edge -1.
        self.pair, self.role = np.append(pair[order], -1), np.append(role[order], -1)
        self.filler = np.append(pairs.others[pair[order]], -1)
        self.chance = np.append(chance[order], np.float32(1))
        self.edge_triggers = trigger[order]

        triggers, members = self._enumerate(grammar)
        # NumPy reduces rows of four far faster where each column is of one piece.
        members = np.asfortranarray(members)
        chances, fillers = self.chance[members], self.filler[members]
        is_wrong = repeats(fillers)
        if pairs.context.version > 1:
            is_wrong |= pairs.context.lists.joined_wrongly(fillers)
        valid = np.flatnonzero(~is_wrong)
        promise = (chances + np.where(members >= 0, 1 - LIKELY, 0)).prod(axis=1)
        is_kept = _among_best(triggers[valid], promise[valid], MAX_FRAMES)
        chosen, lost = valid[is_kept], valid[~is_kept & (chances.min(axis=1) >= LIKELY)[valid]]
        self.triggers, self.members = triggers[chosen], np.asfortranarray(members[chosen])
        out_of_reach = self.mentions.out_of_reach(pairs.portion)
        self.truncated = np.concatenate([out_of_reach, overflowing, triggers[lost]])

    @classmethod
    def of(cls, pairs: Pairs, grammar: Grammar, scores: Floats, opinion: Opinion | None) -> Self:
        """From the scores that the classifier of paths gives the pairs, and the reader's."""
        if opinion is None:
            return cls(pairs, pairs.probabilities(scores), grammar)
        scores = scores + np.float32(READER_SHARE) * (opinion.edges - scores)
        return cls(pairs, pairs.probabilities(scores), grammar, opinion.triggers)

    def arguments(self, frames: Indices) -> list[tuple[Argument, ...]]:
        """The roles of these frames, each with the mention that fills it."""
        members = self.members[frames]
        edges, ends = members[members >= 0], (members >= 0).sum(axis=1).cumsum().tolist()
        cells = tuple(map(Argument, self.role[edges].tolist(), self.filler[edges].tolist()))
        return [cells[start:stop] for start, stop in pairwise([0, *ends])]

    def _enumerate(self, grammar: Grammar) -> tuple[Indices, Indices]:
        numbers = {role: number for number, role in enumerate(grammar.roles)}
        types = self.mentions.types
        shapes = [
            tuple(tuple(map(numbers.__getitem__, shape)) for shape in grammar.shapes.get(type, []))
            for type in types.values
        ]
        triggers = self.pairs.portion
        starts, stops = (np.searchsorted(self.edge_triggers, triggers, side) for side in ("left", "right"))
        roles = tuple(self.role.tolist())
        columns = types.codes[triggers].tolist(), starts.tolist(), stops.tolist()
        choices = [
            _choices(shapes[code], roles[start:stop]) for code, start, stop in zip(*columns, strict=True)
        ]
        counts = np.fromiter(map(len, choices), np.int64)
        members = np.concatenate([np.empty((0, MAX_ARGUMENTS), np.int64), *choices])
        return np.repeat(triggers, counts), np.where(
            members < 0, -1, members + np.repeat(starts, counts)[:, None]
        )


@lru_cache(maxsize=4096)
def _choices(shapes: tuple[tuple[int, ...], ...], roles: tuple[int, ...]) -> Indices:
    """Every choice among edges of these roles that has one of the shapes."""
    rows = []
    for shape in shapes:
        ways = [
            combinations([place for place, other in enumerate(roles) if other == role], shape.count(role))
            for role in sorted(set(shape))
        ]
        rows += [[*chain(*way), *[-1] * (MAX_ARGUMENTS - len(shape))] for way in product(*ways)]
    return np.array(rows, np.int64).reshape(-1, MAX_ARGUMENTS)


def _among_best(groups: Indices, values: Floats, count: int) -> Mask:
    best = np.bincount(groups)[groups] <= count
    best[~best] = ranks(groups[~best], -values[~best]) < count
    return best
