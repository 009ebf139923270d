"""The documents of a batch: what they abbreviate, and where a name stands in them."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eti_core.documents import Document
from eti_core.learning.arrays import Indices, ranges
from eti_core.names.abbreviations import long_forms
from eti_core.names.concordance import Concordance, Occurrences
from eti_core.parses import Parses


class Uses(NamedTuple):
    """The tokens of each occurrence of a short form, and those of its long form's first."""

    first: Indices
    end: Indices
    long_first: Indices
    long_end: Indices


class Texts:
    """`documents` are sorted by `pmid`, and `parses` has their sentences and no others."""

    def __init__(self, documents: Sequence[Document], parses: Parses) -> None:
        self.documents, self._concordance = documents, Concordance(documents, parses)
        self.long_forms = {document.pmid: long_forms(document.text) for document in documents}

    @cached_property
    def short_forms(self) -> Uses:
        """Where both forms are whole tokens."""
        forms = [
            (origin + document.text.index(form), len(form))
            for origin, document in zip(self._concordance.origins[:-1].tolist(), self.documents, strict=True)
            for pair in self.long_forms[document.pmid].items()
            for form in pair
        ]
        starts, lengths = np.array(forms, np.int64).reshape(-1, 2).T
        numbers, found = self._concordance.find(starts, starts + lengths)
        since, until = found.name.searchsorted([numbers, numbers + 1])
        is_defined = since[1::2] < until[1::2]
        rows, uses = ranges(since[::2][is_defined], until[::2][is_defined])
        defining = since[1::2][is_defined][rows]
        return Uses(found.first[uses], found.end[uses], found.first[defining], found.end[defining])

    def occurrences(self, first: Indices, end: Indices) -> tuple[Indices, Occurrences]:
        """As `Concordance.find`, of ranges of tokens."""
        return self._concordance.find(self._concordance.starts[first], self._concordance.stops[end - 1])
