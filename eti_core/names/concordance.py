"""Finds where else in its document each of many stretches stands, without making a string of any."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eti_core.documents import Document
from eti_core.learning.arrays import Indices, ranges
from eti_core.learning.hashing import MIXER, Hashes, join
from eti_core.parses import Parses

_INVERSE = np.uint64(pow(int(MIXER), -1, 2**64))


class Occurrences(NamedTuple):
    """The number of each one's name, and its tokens. They are sorted in that order."""

    name: Indices
    first: Indices
    end: Indices


class Concordance:
    """Offsets count the characters of all documents, end to end.

    Two stretches are the same if their 64-bit fingerprints are (Karp and Rabin 1987).
    """

    def __init__(self, documents: Sequence[Document], parses: Parses) -> None:
        text = "".join(document.text for document in documents)
        self.origins = np.cumsum([0, *(len(document.text) for document in documents)])
        shifts = self.origins[np.searchsorted([document.pmid for document in documents], parses.pmids)]
        self.starts, self.stops = parses.starts + shifts, parses.ends + shifts
        self._sentences = parses.sentence_rows
        self._token_after = np.zeros(len(text) + 2, np.int32)
        self._token_after[self.stops] = np.arange(len(shifts)) + 1

        self._characters = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        self._sums = np.zeros(len(text) + 1, np.uint64)
        np.cumsum(np.full(len(text), MIXER).cumprod() * self._characters, out=self._sums[1:])
        self._inverses = np.full(len(text), _INVERSE).cumprod()

        openings = self._openings(self.starts, self.stops)
        self._tokens = openings.argsort()
        self._sorted_openings = openings[self._tokens]

    def find(self, starts: Indices, stops: Indices) -> tuple[Indices, Occurrences]:
        """A number for each stretch, which is the place of the first that is the same, and their occurrences.

        An occurrence is whole tokens of one sentence.
        """
        names, places, numbers = np.unique(self._fingerprints(starts, stops), True, True)
        first, end = self._possible(starts[places], stops[places])
        found = self._fingerprints(self.starts[first], self.stops[end - 1])
        nearest = names.searchsorted(found).clip(max=len(names) - 1)
        kept = np.flatnonzero(names[nearest] == found)
        kept = kept[np.lexsort((first[kept], places[nearest[kept]]))]
        return places[numbers], Occurrences(places[nearest[kept]], first[kept], end[kept])

    def _possible(self, starts: Indices, stops: Indices) -> tuple[Indices, Indices]:
        """The ranges of tokens that open as one of these stretches does, and are as long."""
        # Its first character may be a token by itself.
        openings = np.append(self._openings(starts, stops), self._openings(starts, starts + 1))
        lengths = np.tile(stops - starts, 2)
        _, distinct = np.unique(join("shape", openings, lengths), return_index=True)
        distinct.sort()
        rows, places = ranges(
            *self._sorted_openings.searchsorted([openings[distinct], openings[distinct] + 1])
        )
        first = self._tokens[places]
        end = self._token_after.take(self.starts[first] + lengths[distinct][rows], mode="clip")
        is_whole = (end > 0) & (self._sentences[first] == self._sentences[end - 1])
        return first[is_whole], end[is_whole].astype(np.int64)

    def _openings(self, starts: Indices, stops: Indices) -> Indices:
        """One number for a stretch's document and its first two characters, which have 21 bits each."""
        seconds = self._characters[np.minimum(starts + 1, stops - 1)]
        return (self._documents(starts) << 21 | self._characters[starts]) << 21 | seconds

    def _fingerprints(self, starts: Indices, stops: Indices) -> Hashes:
        sums = (self._sums[stops] - self._sums[starts]) * self._inverses[starts]
        return join("stretch", sums, stops - starts, self._documents(starts))

    def _documents(self, offsets: Indices) -> Indices:
        return self.origins.searchsorted(offsets, "right")
