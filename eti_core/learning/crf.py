"""A linear-chain CRF over hashed features, applied to whole batches in NumPy."""

from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eti_core.learning.arrays import Doubles, Indices
from eti_core.learning.chains import marginals
from eti_core.learning.hashing import Hashes
from eti_core.learning.sequences import Lockstep, viterbi
from eti_core.learning.weight_table import WeightTable
from eti_core.learning.weights import read_weights, write_weights

ABSENT = np.uint64(0)
"""In place of a key, where a template says nothing of a token."""
# About as many as stay in the processor's cache.
_KEYS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Crf:
    keys: Hashes  # (features,)
    weights: NDArray[np.float32]  # (features, labels)
    transitions: NDArray[np.float32]  # (labels, labels) from × to

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**read_weights(path))

    def save(self, path: Path) -> None:
        write_weights(path, asdict(self))

    def scores(self, keys: Hashes) -> Doubles:
        """Tokens × labels, from templates × tokens."""
        scores = np.zeros((keys.shape[1], self.weights.shape[1]))
        for templates in np.array_split(keys, min(len(keys), 1 + keys.size // _KEYS_AT_ONCE)):
            scores += self._table.look_up(templates).sum(axis=0, dtype=np.float64)
        return scores

    def marginals(self, scores: Doubles, sentence_bounds: Indices) -> Doubles:
        """The probability of each label at each token."""
        return marginals(scores, self.transitions, sentence_bounds)

    def best_labels(self, scores: Doubles, sentence_bounds: Indices) -> Indices:
        emissions = scores.astype(np.float32)
        # `viterbi` puts label 0 before each sentence, and this model puts nothing there.
        emissions[sentence_bounds[:-1]] -= self.transitions[0]
        return viterbi(emissions, self.transitions, Lockstep(sentence_bounds))

    @cached_property
    def _table(self) -> WeightTable:
        return WeightTable(self.keys, self.weights)
