"""Finds the names whose words are most like those of a name, in any order."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import chain, compress, takewhile
from math import log1p
from operator import eq, not_
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from eti_core.learning.arrays import Floats, Indices, number_within, ranges
from eti_core.names.grounding.spelling import MAX_WORDS, Bag

Substitutes = Mapping[str, Mapping[str, float]]
"""How well, from 0 to 1, other words stand for a word: `kidney` for `renal`."""

_ROOT = 5
_LEAST_SCORE = 0.4
_MOST_DISTANT = 2 / _LEAST_SCORE + 0.01
"""The F-score is 2 / (1 / recall + 1 / precision). This bounds the sum, with room for rounding."""
_MOST_BEHIND = 0.2
_MOST_RELATIVES = 8
_MOST_PER_WORD = 400
_BAGS_AT_ONCE = 48
"""Enough for long array operations, and few enough that those stay in the processor's cache."""


class Near(NamedTuple):
    id: str
    score: float
    recall: float
    precision: float
    missing: Bag
    """The words of the name that was sought which this one lacks."""
    agreement: int
    """0 if their numbers or lone letters differ, 1 if only by a 1, which writers often leave out, else 2."""


class _Sought(NamedTuple):
    """Some bags, and a link from each to each word of the index that is related to one of its own."""

    shares: Floats  # (places in a bag, bags): of the bag's weight.
    owners: Indices  # (links,) Link 0 stands for every unrelated word.
    numbers: Indices  # (links,)
    strengths: Floats  # (places in a bag, links)


@dataclass(frozen=True)
class NearIndex:
    words: Sequence[str]  # Sorted. The first is the empty word, which fills up the rows of `bags`.
    bags: NDArray[np.int32]  # (names, MAX_WORDS)
    ids: Sequence[str]  # (names,)

    @classmethod
    def of(cls, names: Iterable[tuple[str, Bag]]) -> Self:
        kept = sorted({(id, bag) for id, bag in names if 0 < len(bag) <= MAX_WORDS})
        words = sorted({"", *(word for _, bag in kept for word in bag)})
        numbers = {word: number for number, word in enumerate(words)}
        rows = [[numbers[word] for word in bag] + [0] * (MAX_WORDS - len(bag)) for _, bag in kept]
        return cls(tuple(words), np.array(rows, np.int32).reshape(-1, MAX_WORDS), tuple(id for id, _ in kept))

    def search(self, bags: Sequence[Bag], substitutes: Substitutes, count: int) -> list[list[Near]]:
        """Each bag's best concepts by the F-score of their words, which weigh more the rarer they are."""
        relatives = {word: self._relatives(word, substitutes) for word in set(chain.from_iterable(bags))}
        parts = (bags[first : first + _BAGS_AT_ONCE] for first in range(0, len(bags), _BAGS_AT_ONCE))
        return [found for part in parts for found in self._best(part, self._sought(part, relatives), count)]

    def _sought(self, bags: Sequence[Bag], relatives: Mapping[str, Mapping[int, float]]) -> _Sought:
        words = [word for bag in bags for word in bag]
        lengths = np.array(list(map(len, bags)))
        owners, places = ranges(np.zeros_like(lengths), lengths)
        weights = self._weights.take([self._numbers.get(word, 0) for word in words])
        shares = np.zeros((lengths.max(), len(bags)), np.float32)
        shares[places, owners] = np.where(weights > 0, weights, log1p(len(self.bags) or 1))

        found = [relatives[word] for word in words]
        counts = list(map(len, found))
        pairs = owners.repeat(counts) * len(self.words) + np.fromiter(chain.from_iterable(found), np.int64)
        distinct, links = np.unique(np.append(0, pairs), return_inverse=True)
        strengths = np.zeros((len(shares), len(distinct)), np.float32)
        strengths[places.repeat(counts), links[1:]] = [s for related in found for s in related.values()]
        return _Sought(shares / _total(shares), *np.divmod(distinct, len(self.words)), strengths)

    def _best(self, bags: Sequence[Bag], sought: _Sought, count: int) -> list[list[Near]]:
        owners, rows, links, precision = self._likeliest(sought, 8 * count)
        matches = sought.strengths.T.take(links.T, axis=0).max(0).T
        recall = _total(sought.shares[:, owners] * matches)
        scores = (2 * recall * precision / (recall + precision)).astype(float)
        highest = np.zeros(len(bags))
        np.maximum.at(highest, owners, scores)
        kept = np.flatnonzero(scores >= np.maximum(highest - _MOST_BEHIND, _LEAST_SCORE)[owners])
        kept = kept[np.lexsort((-scores[kept], owners[kept]))]

        best: list[dict[str, Near]] = [{} for _ in bags]
        for place, owner, row in zip(kept.tolist(), owners[kept].tolist(), rows[kept].tolist(), strict=True):
            if len(found := best[owner]) < count and (id := self.ids[row]) not in found:
                bag, measures = bags[owner], (scores.item(place), recall.item(place), precision.item(place))
                missing = tuple(compress(bag, map(not_, matches[:, place].tolist())))
                found[id] = Near(id, *measures, missing, self._agreement(bag, row))
        return [list(found.values()) for found in best]

    def _likeliest(self, sought: _Sought, most: int) -> tuple[Indices, Indices, Indices, Floats]:
        """So many names for each bag: the bag's number, and the name's row, links and precision."""
        bounds, listed = self._by_rare_word
        starts, stops = bounds[sought.numbers[1:]], bounds[sought.numbers[1:] + 1]
        sources, places = ranges(starts, np.minimum(stops, starts + _MOST_PER_WORD))
        owners, rows = sought.owners[1:].take(sources), listed.take(places)
        links = self._links(sought, owners, rows)

        shared = (sought.strengths.max(0) * self._weights[sought.numbers]).take(links)
        precision = np.einsum("ij->i", shared) / self._totals.take(rows)
        # A word may match twice in this estimate of recall, so the best few are measured again.
        estimate = np.einsum("ij->i", _total(sought.shares[:, sought.owners] * sought.strengths).take(links))
        distances = np.reciprocal(np.minimum(estimate, 1)) + np.reciprocal(precision)
        kept = np.flatnonzero(distances < _MOST_DISTANT)
        # Positive floats sort as their bits do.
        kept = kept[(owners[kept] << 32 | distances[kept].view(np.int32)).argsort(kind="stable")]
        kept = kept[number_within(owners[kept]) < most]
        return owners[kept], rows[kept], links[kept], precision[kept]

    def _links(self, sought: _Sought, owners: Indices, rows: Indices) -> Indices:
        """From each of these bags to each word of the name beside it."""
        related, columns = np.unique(sought.numbers, return_inverse=True)
        column_of = np.zeros(len(self.words), np.int64)
        column_of[related] = np.arange(len(related))
        table = np.zeros((sought.shares.shape[1], len(related)), np.int64)
        table[sought.owners, columns] = np.arange(len(columns))
        cells = column_of.take(self.bags.take(rows, axis=0))
        cells += owners[:, None] * len(related)
        return table.take(cells)

    def _agreement(self, bag: Bag, row: int) -> int:
        differing = {self.words[n] for n in self.bags[row].tolist() if n}.symmetric_difference(bag)
        marks = {word for word in differing if word.isdigit() or len(word) == 1}
        return (marks <= {"1"}) + (not marks)

    def _relatives(self, word: str, substitutes: Substitutes) -> dict[int, float]:
        """The word itself, its substitutes, and words with its root, as `thrombot` has `thrombosi`."""
        numbers = self._numbers
        found = {numbers.get(other, 0): strength for other, strength in substitutes.get(word, {}).items()}
        if len(word) >= _ROOT:
            place, root = numbers.get(word) or bisect_left(self.words, word), word[:_ROOT]
            for other in self.words[max(place - 4, 1) : place + 5]:
                if other.startswith(root) and other != word:
                    share = sum(takewhile(bool, map(eq, word, other))) / max(len(word), len(other))
                    if share > 0.6:
                        found[numbers[other]] = max(found.get(numbers[other], 0), 0.9 * share)
        found[numbers.get(word, 0)] = 1
        found.pop(0, None)
        return found

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def _weights(self) -> Floats:
        counts = np.bincount(self.bags.ravel(), minlength=len(self.words))
        return np.r_[0, np.log1p(len(self.bags) / counts[1:])].astype(np.float32)

    @cached_property
    def _totals(self) -> Floats:
        return self._weights[self.bags].sum(1)

    @cached_property
    def _by_rare_word(self) -> tuple[Indices, Indices]:
        """Each name under its two rarest words, the simplest first. A match that has neither is no match."""
        weights = self._weights[self.bags]
        rarest = np.take_along_axis(self.bags, np.argsort(-weights, 1, "stable")[:, :2], 1).ravel()
        order = np.lexsort((self._totals.repeat(2), rarest))
        return np.r_[0, np.bincount(rarest, minlength=len(self.words)).cumsum()], order // 2


def _total(rows: Floats) -> Floats:
    """Row by row. NumPy's own sum rounds differently for different shapes, and so for different batches."""
    return reduce(np.add, rows)


def learn_substitutes(pairs: Iterable[tuple[Iterable[Bag], Iterable[Bag]]], least: int) -> Substitutes:
    """From names, and others of the same concept: the words by which alone two of them differ."""
    seen, swaps = Counter[str](), Counter[tuple[str, str]]()
    for names, others in pairs:
        gaps, other_gaps = _gaps(names), _gaps(others)
        seen.update({word for words in gaps.values() for word in words})
        swaps.update(
            {(a, b) for rest in gaps.keys() & other_gaps for a in gaps[rest] for b in other_gaps[rest]}
        )
    found: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (word, other), count in sorted(swaps.items(), key=lambda item: (-item[1], item[0])):
        strength = (count / (seen[word] + 2)) ** 0.5
        if word != other and count >= least and strength > 0.2 and len(found[word]) < _MOST_RELATIVES:
            found[word][other] = round(0.3 + 0.65 * strength, 2)
    return dict(found)


def _gaps(bags: Iterable[Bag]) -> dict[Bag, set[str]]:
    """The words that complete each bag that lacks one."""
    gaps = defaultdict(set)
    for bag in bags:
        for place, word in enumerate(bag if len(bag) > 1 else ()):
            if len(word) > 2 and word.isalpha():
                gaps[bag[:place] + bag[place + 1 :]].add(word)
    return gaps
