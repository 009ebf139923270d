"""How a training corpus uses each word: how often as a trigger of each type, and how often as none."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from eti_core.embeddings.vocabulary import normalize
from eti_core.learning.arrays import Floats, Indices, Mask, distinct
from eti_core.learning.hashing import Hashes, join
from eti_core.learning.weight_table import WeightTable
from eti_core.parses import Parses

# A stem joins more words than a lemma does, some of them wrongly.
STEM_WEIGHT = 0.5


class Uses(NamedTuple):
    """For each token: how often its word is counted, how often as a trigger, and its commonest type."""

    total: Floats
    as_trigger: Floats
    usual_label: Indices

    @classmethod
    def of(cls, counts: Floats) -> Self:
        """From tokens × labels."""
        return cls(counts.sum(axis=1), counts[:, 1:].sum(axis=1), counts[:, 1:].argmax(axis=1) + 1)


@dataclass(frozen=True)
class Usage:
    keys: Hashes  # (lemmas and stems,) sorted
    counts: NDArray[np.int32]  # (keys, labels), where label 0 is no trigger

    @classmethod
    def count(cls, parses: Parses, labels: Indices, types: int, counted: Mask | bool = True) -> Self:
        keys, rows = np.unique(_keys(parses), return_inverse=True)
        return cls(keys, _tally(rows.reshape(2, -1), labels, types, counted))

    def of(self, parses: Parses) -> Uses:
        keys = _keys(parses)
        one_token, codes = distinct(join("word", *keys))
        total, as_trigger, usual_label = Uses.of(self._look_up(keys[:, one_token]))
        return Uses(total[codes], as_trigger[codes], usual_label[codes])

    def elsewhere(
        self, parses: Parses, labels: Indices, groups: Indices, counted: Mask | bool = True
    ) -> Uses:
        """The same for the counted corpus itself, leaving out each token's own group of documents.

        A model that trains on these meets as many new and misleading words as it will in use.
        """
        _, rows = np.unique(join("in", _keys(parses).ravel(), np.tile(groups, 2)), return_inverse=True)
        rows = rows.reshape(2, -1)
        own = _mixed(_tally(rows, labels, self.counts.shape[1] - 1, counted)[rows])
        return Uses.of(self._look_up(_keys(parses)) - own)

    def _look_up(self, keys: Hashes) -> Floats:
        return _mixed(self._table.look_up(keys))

    @cached_property
    def _table(self) -> WeightTable:
        return WeightTable(self.keys, self.counts)


def stems(parses: Parses) -> Hashes:
    # The embeddings are looked up by the stems of `distinct` too, so each word is stemmed once.
    return parses.words.distinct.map(normalize).hashes[parses.words.codes]


def _keys(parses: Parses) -> Hashes:
    return np.stack([join("lemma", parses.lemmas.hashes), join("stem", stems(parses))])


def _tally(rows: Indices, labels: Indices, types: int, counted: Mask | bool) -> NDArray[np.int32]:
    counts = np.zeros((rows.max() + 1, 1 + types), np.int32)
    np.add.at(counts, (rows, labels), np.broadcast_to(counted, rows.shape))
    return counts


def _mixed(counts: np.ndarray) -> Floats:
    by_lemma, by_stem = counts.astype(np.float32)
    return by_lemma + STEM_WEIGHT * by_stem
