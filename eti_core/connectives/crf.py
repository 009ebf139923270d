"""A linear-chain CRF over hashed features, applied to whole batches in NumPy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from eti_core.connectives.chain import Chains, Doubles
from eti_core.parses import Indices
from eti_core.parsing.sequences import Lockstep, viterbi

Keys = NDArray[np.uint64]
"""Hashes that name features."""
ABSENT = np.uint64(0)
"""In place of a key, where a template says nothing of a token."""


@dataclass(frozen=True)
class Crf:
    keys: Keys  # (features,)
    weights: NDArray[np.float32]  # (features, labels)
    transitions: NDArray[np.float32]  # (labels, labels) from × to

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**load_file(path))

    def save(self, path: Path) -> None:
        path.write_bytes(save(vars(self)))

    def scores(self, keys: Keys) -> Doubles:
        """Tokens × labels, from templates × tokens."""
        known = pa.array(self.keys)
        # Unknown features get a row of zeros.
        rows = pc.index_in(keys.ravel(), known).fill_null(len(known)).to_numpy().reshape(keys.shape)
        weights = np.pad(self.weights, ((0, 1), (0, 0)))
        return weights.take(rows, axis=0).sum(axis=0, dtype=np.float64)

    def marginals(self, scores: Doubles, sentence_bounds: Indices) -> Doubles:
        """The probability of each label at each token."""
        chains, marginals = Chains(sentence_bounds), np.empty_like(scores)
        in_order = scores.T.take(chains.order, axis=1)
        found, _, _ = chains.forward_backward(in_order, self.transitions)
        marginals[chains.order] = found.T
        return marginals

    def best_labels(self, scores: Doubles, sentence_bounds: Indices) -> Indices:
        emissions = scores.astype(np.float32)
        # `viterbi` puts label 0 before each sentence, and this model puts nothing there.
        emissions[sentence_bounds[:-1]] -= self.transitions[0]
        return viterbi(emissions, self.transitions, Lockstep(sentence_bounds))
