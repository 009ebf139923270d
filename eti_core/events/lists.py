"""Lists whose members act one by one: `both A and B`, and `A and B … C and D, respectively`."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from eti_core.events.candidates import Candidate
from eti_core.events.mentions import Mentions
from eti_core.learning.arrays import Indices, Mask, number_within

SEPARATORS = (",", "and", "or", "nor")
DISTRIBUTING = ("both", "either", "neither")


class Lists:
    """A list is a run of entities, or of triggers, with only commas and conjunctions between them."""

    def __init__(self, mentions: Mentions) -> None:
        parses, words = mentions.parses, mentions.parses.words.map(str.lower)
        others_so_far = np.append(0, np.cumsum(~words.isin(*SEPARATORS)))
        spans = (mentions.is_trigger * len(others_so_far) + mentions.first) * len(
            others_so_far
        ) + mentions.end
        _, distinct, of_mention = np.unique(spans, return_index=True, return_inverse=True)
        kind, first, end = mentions.is_trigger[distinct], mentions.first[distinct], mentions.end[distinct]
        rows, previous_end = parses.sentence_rows[first], np.roll(end, 1)
        continues = (first > previous_end) & (others_so_far[first] == others_so_far[previous_end])
        continues &= (kind == np.roll(kind, 1)) & (rows == np.roll(rows, 1))
        numbers = np.cumsum(~continues) - 1
        opening = first[~continues][numbers]

        cues = np.append(np.flatnonzero(words.isin("respectively")), -1)
        cue = cues[np.searchsorted(cues[:-1], first)]
        is_paired = np.append(parses.sentence_rows, -1)[cue] == rows
        is_distributed = np.append(words.isin(*DISTRIBUTING), False)[parses.neighbours(-1)[opening]]

        self._place = number_within(numbers)[of_mention]
        self._length = (np.bincount(numbers)[numbers] * is_paired)[of_mention]
        self._apart = np.append(np.where(is_distributed | is_paired, numbers, -1)[of_mention], -1)

    def joined_wrongly(self, fillers: Indices) -> Mask:
        """Which rows of mentions, padded with -1, have two members of such a list."""
        return repeats(self._apart[fillers])

    def are_crossed(self, one: Indices, other: Indices) -> Mask:
        """Which pairs of mentions have different places in lists of one length before a `respectively`."""
        alike = (self._length[one] > 1) & (self._length[one] == self._length[other])
        return alike & (self._place[one] != self._place[other])

    def paired_wrongly(self, events: Sequence[Candidate]) -> Mask:
        """Which events hold the first of one list and the second of another, before a `respectively`."""
        wrong = np.zeros(len(events), bool)
        members: dict[int, set[tuple[int, int]]] = {}
        for number in np.flatnonzero(self._length[[event.trigger for event in events]] > 0).tolist():
            trigger, arguments, *_ = events[number]
            held = {
                (int(self._length[at]), int(self._place[at]))
                for at in (trigger, *(a.mention for a in arguments))
            }
            members[number] = held.union(*(members.get(argument.event, ()) for argument in arguments))
            wrong[number] = len(members[number]) > len(dict(members[number]))
        return wrong


def repeats(rows: Indices) -> Mask:
    """Which rows have a number twice, other than -1."""
    return np.any([(one == other) & (one >= 0) for one, other in combinations(rows.T, 2)], axis=0)
