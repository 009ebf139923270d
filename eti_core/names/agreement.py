"""Decide a document's names together, since the tagger reads a sentence at a time.

It misses a rare name in all but the most telling sentences, and knows a short form best by its long form.
So each occurrence of a name is judged by the tagger's belief in all of them.
"""

from dataclasses import dataclass

import numpy as np

from eti_core.learning.arrays import Floats, Indices, ranges
from eti_core.names.spans import Spans, next_marked
from eti_core.names.tagger import Tagging
from eti_core.names.texts import Texts
from eti_core.parses import Parses

_FUNCTION_TAGS = ("CC", "DT", "IN", "MD", "PRP", "RB", "TO")
_PARTNERS = {")": "(", "]": "["}


@dataclass(frozen=True)
class Agreement:
    own_weight: float = 0.4
    """The share of an occurrence's own sentence in its confidence. The rest is the mean over the document."""
    long_form_weight: float = 0.7
    """The share of its long form in that mean, for a short form."""
    threshold: float = 0.45


class Beliefs:
    """How likely each stretch of tokens is to be a name of each type."""

    def __init__(self, tagging: Tagging) -> None:
        chances = tagging.chances()
        self.best = tagging.best_given(chances)
        self.types, self._begins = tagging.types, chances[:, 1::2]
        self._continues = chances[:, 2::2]

    def whole(self, first: Indices, end: Indices) -> Floats:
        """A row for each stretch: the chance of the least likely of its labels, that of its end included."""
        goes_on = self._continues[np.minimum(end, len(self._continues) - 1)]
        goes_on[end == len(self._continues)] = 0
        chances = np.minimum(self._begins[first], 1 - goes_on)
        rows, tokens = ranges(first + 1, end)
        _at(np.minimum, chances, rows, self._continues[tokens])
        return chances

    def ending(self, end: Indices) -> Floats:
        """That some name of each type covers the token before each `end`."""
        return self._begins[end - 1] + self._continues[end - 1]


def agree(parses: Parses, texts: Texts, beliefs: Beliefs, settings: Agreement) -> Spans:
    """The batch's names, in order and without overlap."""
    first, end, names, long_form_ends = _occurrences(parses, texts, beliefs)
    own = beliefs.whole(first, end)
    shared: Floats = _sums(own, names) / np.bincount(names)[names, None]
    defined = long_form_ends > 0
    shared[defined] += settings.long_form_weight * (beliefs.ending(long_form_ends[defined]) - shared[defined])
    chances = shared + (own - shared) * np.float32(settings.own_weight)
    types = _sums(chances, names).argmax(axis=1)
    confidences = chances[np.arange(len(types)), types]

    order = np.lexsort((-confidences, first - end))
    order = order[chances[order].sum(axis=1) >= settings.threshold]
    return Spans.of(first, end, np.array(beliefs.types, object)[types], confidences)[order].without_overlap()


def _sums(values: Floats, groups: Indices) -> Floats:
    """For each row, the sum over its group."""
    sums = np.zeros((groups.max(initial=0) + 1, values.shape[1]), values.dtype)
    _at(np.add, sums, groups, values)
    return sums[groups]


def _at(operation: np.ufunc, table: Floats, rows: Indices, values: Floats) -> None:
    """As `operation.at`, which is quick only in one dimension."""
    cells = rows[:, None] * table.shape[1] + np.arange(table.shape[1])
    operation.at(table.reshape(-1), cells.ravel(), values.ravel())


def _occurrences(parses: Parses, texts: Texts, beliefs: Beliefs) -> Indices:
    """Wherever a tagged name or a short form stands: its tokens, its number, and its long form's end or 0."""
    first, end, _ = beliefs.best
    end = _before_unmatched_bracket(parses, first, end)
    first, end = first[first < end], end[first < end]
    is_word = parses.words.apply(lambda word: word.isalnum() or any(map(str.isalnum, word)), bool)
    has_word, short = next_marked(is_word, first) < end, texts.short_forms
    names, found = texts.occurrences(
        np.append(first[has_word], short.first), np.append(end[has_word], short.end)
    )
    long_form_ends = np.zeros(len(names), np.int64)
    long_form_ends[names[has_word.sum() :]] = short.long_end

    # A single letter is seldom the same thing twice, and `As` is not always arsenic.
    is_grammar = parses.tags.isin(*_FUNCTION_TAGS) & parses.words.apply(str.istitle, bool)
    is_alone = (is_grammar | (parses.ends == parses.starts + 1))[found.first] & (found.end == found.first + 1)
    numbers = np.where(is_alone, len(names) + is_alone.cumsum(), found.name)

    # An occurrence within a longer name says nothing about the name on its own.
    lengths, (owners, tokens) = np.zeros(len(parses.words), np.int64), ranges(first, end)
    lengths[tokens] = (end - first)[owners]
    is_free = np.maximum(lengths[found.first], lengths[found.end - 1]) <= found.end - found.first
    return np.array([found.first, found.end, numbers, long_form_ends[found.name] * ~is_alone])[:, is_free]


def _before_unmatched_bracket(parses: Parses, first: Indices, end: Indices) -> Indices:
    """Each name's end, moved back to a bracket that has no partner within it."""
    brackets, end = np.flatnonzero(parses.words.isin(*"()[]")), end.copy()
    starts, stops = np.searchsorted(brackets, [first, end])
    for row in np.flatnonzero(starts < stops):
        unmatched: list[tuple[int, str]] = []
        for token in brackets[starts[row] : stops[row]]:
            bracket = parses.words.values[parses.words.codes[token]]
            if unmatched and unmatched[-1][1] == _PARTNERS.get(bracket):
                unmatched.pop()
            else:
                unmatched.append((token, bracket))
        if unmatched:
            end[row] = unmatched[0][0]
    return end
