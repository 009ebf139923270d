"""The documents of a batch: what they abbreviate, and where a name stands in them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eti_core.documents import Document
from eti_core.learning.arrays import Indices, ranges
from eti_core.names.abbreviations import long_forms
from eti_core.parses import Parses
from eti_core.parses.rows import in_batch

Written = tuple[int, str]
"""A document's `pmid`, and a name as it is written there."""


class Occurrences(NamedTuple):
    """Each one's name, as its place in a list, and its tokens. They are sorted in that order."""

    name: Indices
    first: Indices
    end: Indices


class Definitions(NamedTuple):
    """Short forms, where their long forms first stand, and where they themselves do."""

    short_forms: list[Written]
    long_first: Indices
    long_end: Indices
    uses: Occurrences


class Texts:
    """`documents` are sorted by `pmid`, and `parses` has their sentences and no others."""

    def __init__(self, documents: Sequence[Document], parses: Parses) -> None:
        self.documents, self._parses = documents, parses
        self.long_forms = {document.pmid: long_forms(document.text) for document in documents}

    @cached_property
    def definitions(self) -> Definitions:
        """Those in which both forms are whole tokens."""
        pairs = [(pmid, *pair) for pmid, of_text in self.long_forms.items() for pair in of_text.items()]
        shorts, longs = [(pmid, short) for pmid, short, _ in pairs], [(pmid, long) for pmid, _, long in pairs]
        distinct = {name: number for number, name in enumerate(dict.fromkeys(shorts + longs))}
        found = self.occurrences(list(distinct))
        bounds = np.searchsorted(found.name, np.arange(len(distinct) + 1))
        counts, of_long = np.diff(bounds), np.array([distinct[long] for long in longs], np.int64)
        kept = np.flatnonzero(counts[: len(shorts)] * counts[of_long])
        (names, uses), defining = ranges(bounds[kept], bounds[kept + 1]), bounds[of_long[kept]]
        return Definitions(
            [shorts[number] for number in kept.tolist()],
            found.first[defining],
            found.end[defining],
            Occurrences(names, found.first[uses], found.end[uses]),
        )

    def occurrences(self, names: Sequence[Written]) -> Occurrences:
        """As whole tokens of one sentence. The work grows with how many lengths the names have."""
        parses, (codes, tokens, sorted_openings) = self._parses, self._by_opening
        shapes = {
            (pmid, codes[opening], len(name))
            for pmid, name in names
            for opening in (name[:1], name[:2])
            if opening in codes
        }
        pmids, openings, lengths = np.fromiter(chain.from_iterable(shapes), np.int64).reshape(-1, 3).T
        sought = in_batch(pmids, openings)
        rows, places = ranges(*np.searchsorted(sorted_openings, [sought, sought + 1]))
        first = tokens[places]
        starts, token_after = self._edges
        end = token_after.take(starts[first] + lengths[rows], mode="clip")
        is_whole = (end > 0) & (parses.sentence_rows[first] == parses.sentence_rows[end - 1])
        first, end = first[is_whole], end[is_whole].astype(np.int64)

        numbers = {name: number for number, name in enumerate(names)}
        found = np.array([numbers.get(name, -1) for name in self.written(first, end)], np.int64)
        order = np.lexsort((first, found))[np.count_nonzero(found < 0) :]
        return Occurrences(found[order], first[order], end[order])

    def written(self, first: Indices, end: Indices) -> list[Written]:
        return list(zip(self._parses.pmids[first].tolist(), self._parses.texts(first, end), strict=True))

    @cached_property
    def _edges(self) -> tuple[Indices, NDArray[np.int32]]:
        """In the documents end to end: where each token starts, and by where one ends, the next token."""
        parses, lengths = self._parses, [len(document.text) for document in self.documents]
        origins = np.cumsum([0, *lengths])[np.searchsorted(list(self.long_forms), parses.pmids)]
        token_after = np.zeros(sum(lengths) + 2, np.int32)
        token_after[origins + parses.ends] = np.arange(len(origins)) + 1
        return origins + parses.starts, token_after

    @cached_property
    def _by_opening(self) -> tuple[dict[str, int], Indices, Indices]:
        """A code for the words' first two characters; the tokens, by document and code; and those two."""
        codes: dict[str, int] = {}
        of_tokens = self._parses.words.apply(lambda word: codes.setdefault(word[:2], len(codes)), np.int64)
        openings = in_batch(self._parses.pmids, of_tokens)
        tokens = openings.argsort()
        return codes, tokens, openings[tokens]
