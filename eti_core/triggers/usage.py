"""How a training corpus uses each word: how often as a trigger of each type, and how often as none."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eti_core.embeddings.vocabulary import normalize
from eti_core.hashing import Hashes, join
from eti_core.parses import Indices, Parses

Floats = NDArray[np.float32]
# A stem joins more words than a lemma does, some of them wrongly.
STEM_WEIGHT = 0.5


@dataclass(frozen=True)
class Usage:
    keys: Hashes  # (lemmas and stems,) sorted
    counts: NDArray[np.int32]  # (keys, labels), where label 0 is no trigger

    @classmethod
    def count(cls, parses: Parses, labels: Indices, types: int) -> Self:
        keys, rows = np.unique(_keys(parses), return_inverse=True)
        return cls(keys, _tally(rows.reshape(2, -1), labels, types))

    def of(self, parses: Parses) -> Floats:
        """Tokens × labels."""
        keys = _keys(parses)
        rows = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return _mixed(self.counts[rows] * (self.keys[rows] == keys)[..., None])

    def elsewhere(self, parses: Parses, labels: Indices) -> Floats:
        """The same for the counted corpus itself, leaving out each token's own document.

        A model that trains on these meets as many new and misleading words as it will in use.
        """
        _, rows = np.unique(join("in", _keys(parses).ravel(), np.tile(parses.pmids, 2)), return_inverse=True)
        rows = rows.reshape(2, -1)
        return self.of(parses) - _mixed(_tally(rows, labels, self.counts.shape[1] - 1)[rows])


def _keys(parses: Parses) -> Hashes:
    return np.stack([join("lemma", parses.lemmas.hashes), join("stem", parses.words.map(normalize).hashes)])


def _tally(rows: Indices, labels: Indices, types: int) -> NDArray[np.int32]:
    counts = np.zeros((rows.max() + 1, 1 + types), np.int32)
    np.add.at(counts, (rows, labels), 1)
    return counts


def _mixed(counts: NDArray[np.int32]) -> Floats:
    by_lemma, by_stem = counts.astype(np.float32)
    return by_lemma + STEM_WEIGHT * by_stem
