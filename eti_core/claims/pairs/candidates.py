"""The mentions that may be related, and the pairs of them that share a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import numpy as np

from eti_core.claims.evidence import Evidence
from eti_core.claims.pairs.scheme import DISEASE, TYPES
from eti_core.events.context import Context
from eti_core.events.lexicon import PAIR_WORDS
from eti_core.events.mentions import Mentions
from eti_core.learning.arrays import Indices, Mask, last_covering, portions, ranges, ranks
from eti_core.learning.encoder import STRETCH
from eti_core.learning.hashing import padded
from eti_core.learning.strings import Strings
from eti_core.learning.vectors import Vectors, unit
from eti_core.parses import Parses
from eti_core.parses.links import has_dependent
from eti_core.parses.paths import Paths

# A mention is paired with so many after it, and with fewer where its text would have too many pairs.
REACH = 20
MAX_PAIRS = 4000
# A batch of ordinary abstracts is one portion.
PAIRS_AT_ONCE = 40_000
MAX_CONCEPTS = 24
"""Only so many of a text's most frequent concepts are paired across sentences."""

_NUMBERED = r"^(ser|thr|tyr|lys)\d+$"
_OF_RESIDUES = "^((de|auto)?phospho|kinase|residue|acetyl|methyl|nitration)"


class Cast:
    """A batch's genes, chemicals, diseases and variants. A "concept" is all mentions of one in one text."""

    def __init__(self, evidence: Evidence, vectors: Vectors) -> None:
        self.evidence = evidence
        self.parses = parses = evidence.parses
        is_residue = _residues(parses).data
        wanted = [
            m
            for m in evidence.mentions
            if m.type in TYPES and (m.end > m.first + 1 or not is_residue[m.first])
        ]
        self.named = sorted(wanted, key=attrgetter("first"))
        numbers: dict[tuple[int, str], int] = {}
        rows = [
            (m.first, m.end, m.id, TYPES.index(m.type), numbers.setdefault((m.pmid, m.key), len(numbers)))
            for m in self.named
        ]
        first, end, ids, self.types, self.concepts = np.array(rows, np.int64).reshape(-1, 5).T
        confidence = np.array([m.confidence for m in self.named], np.float32)
        types = Strings(self.types.astype(np.int32), list(TYPES))
        no_trigger = np.zeros(len(rows), bool)
        self.mentions = Mentions(parses, first, end, types, no_trigger, ids, np.ones_like(confidence), ids)
        self.confidence = confidence
        self.context = Context(self.mentions, vectors)
        self.vectors = STRETCH * unit(vectors.lookup(parses.words.distinct))

        covering = last_covering(*parses.locate_rows(evidence.triggers), len(self.context.head))
        self.trigger_types = padded(Strings.encode(evidence.triggers["type"].combine_chunks()).hashes)[
            covering
        ]

    def portions(self) -> Iterator["Candidates"]:
        """The pairs of some whole texts at a time."""
        places, rows = np.arange(len(self.named)), self.mentions.sentence_rows
        if not len(places):
            return
        _, starts, texts, counts = np.unique(self.mentions.pmids, True, True, True)
        reach = (MAX_PAIRS // counts).clip(1, REACH)[texts]
        stops = np.minimum(np.searchsorted(rows, rows, "right"), places + reach + 1)
        costs = np.bincount(texts, stops - places) + counts.clip(max=MAX_CONCEPTS) ** 2 / 8
        bounds = np.append(starts, len(places))
        for run in portions(costs, PAIRS_AT_ONCE):
            members = places[bounds[run.start] : bounds[run.stop]]
            owners, later = ranges(members + 1, stops[members])
            yield self._candidates(members, members[owners], later)

    def _candidates(self, members: Indices, earlier: Indices, later: Indices) -> "Candidates":
        apart = self.mentions.end[earlier] <= self.mentions.first[later]
        kept = apart & (self.concepts[earlier] != self.concepts[later])
        kept &= (self.types[earlier] != DISEASE) | (self.types[later] != DISEASE)  # No corpus relates two.
        return Candidates(self, members, earlier[kept], later[kept])


@dataclass(frozen=True, eq=False)
class Candidates:
    """Pairs of mentions in the order of the text. `members` are all mentions of their texts."""

    cast: Cast
    members: Indices
    earlier: Indices
    later: Indices

    def __len__(self) -> int:
        return len(self.earlier)

    @cached_property
    def is_turned(self) -> Mask:
        """Whether the order of `TYPES` is not that of the text."""
        return self.cast.types[self.earlier] > self.cast.types[self.later]

    @cached_property
    def first(self) -> Indices:
        return np.where(self.is_turned, self.later, self.earlier)

    @cached_property
    def second(self) -> Indices:
        return np.where(self.is_turned, self.earlier, self.later)

    def are(self, first: int, second: int) -> Mask:
        """Which pairs have these two types."""
        return (self.cast.types[self.first] == first) & (self.cast.types[self.second] == second)

    @cached_property
    def sentence_rows(self) -> Indices:
        return self.cast.mentions.sentence_rows[self.earlier]

    @cached_property
    def between(self) -> tuple[Indices, Indices]:
        """The first token and the end of what lies between the two."""
        return self.cast.mentions.end[self.earlier], self.cast.mentions.first[self.later]

    @cached_property
    def gap(self) -> Indices:
        return self.between[1] - self.between[0]

    @cached_property
    def full(self) -> Paths:
        return self.cast.context.paths(self.first, self.second)

    @cached_property
    def collapsed(self) -> Paths:
        return self.cast.context.collapsed(self.full)

    @cached_property
    def bare(self) -> Paths:
        return self.cast.context.bare(self.collapsed)

    def reached(self, paths: Paths) -> Indices:
        return self.cast.context.reached(paths)

    def passes(self, marked: Mask) -> Mask:
        """Whether a step of each pair's collapsed path ends at one of these tokens."""
        return np.bincount(self.collapsed.owners, marked[self.reached(self.collapsed)], len(self)) > 0

    @cached_property
    def nearness(self) -> Indices:
        """0 for the nearest pair of its two concepts in its sentence, 1 for the next, and so on."""
        low, high = np.sort(self.cast.concepts[np.stack([self.first, self.second])], axis=0)
        groups = np.unique((self.sentence_rows << 42) + (low << 21) + high, return_inverse=True)[1]
        return ranks(groups, self.bare.lengths + self.gap / 1000)

    @cached_property
    def is_crossed(self) -> Mask:
        return self.cast.context.lists.are_crossed(self.first, self.second)

    @cached_property
    def is_denied(self) -> Mask:
        """Whether a word such as `not` is on the path or hangs on it. `hedging` has the last word."""
        c, path = self.cast.context, self.collapsed
        cues = np.append(c.parses.lemmas.map(str.lower).isin(*PAIR_WORDS["denials"]), False)
        cues &= ~np.append(c.parses.words.isin("only"), False)[c.right]
        marked = cues | has_dependent(c.head, cues)
        return self.passes(marked) | marked[path.tops] | cues[c.head[path.tops]]

    @cached_property
    def places(self) -> dict[tuple[int, int, int], int]:
        """Each pair's place, by `pmid` and the `mention_id` of its first and of its second."""
        mentions = self.cast.mentions
        columns = mentions.pmids[self.first], mentions.ids[self.first], mentions.ids[self.second]
        return dict(zip(zip(*(c.tolist() for c in columns), strict=True), range(len(self)), strict=True))


def _residues(parses: Parses) -> Mask:
    """The `tyrosine` of `tyrosine phosphorylation` is a part of a protein, and so is `Ser79`."""
    words = parses.words.map(str.lower)
    says_so = np.append(words.matches(_OF_RESIDUES), False)
    is_numbered = words.matches(_NUMBERED)
    return is_numbered | words.isin(*PAIR_WORDS["residues"]) & (
        says_so[parses.neighbours(1)] | says_so[parses.neighbours(2)]
    )
