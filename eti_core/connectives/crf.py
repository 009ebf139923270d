"""A linear-chain CRF over hashed features: trained by CRFsuite, and applied to whole batches in NumPy."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pycrfsuite
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from eti_core.parses import Indices
from eti_core.parsing.sequences import Lockstep

Keys = NDArray[np.uint64]
"""Hashes that name features."""
ABSENT = np.uint64(0)
"""In place of a key, where a template says nothing of a token."""


@dataclass(frozen=True)
class Settings:
    l1: float = 0.05
    l2: float = 0.3
    iterations: int = 60
    # Most features are rare and never seen in a connective. They cost time, and would get little weight.
    min_background_count: int = 5


@dataclass(frozen=True)
class Crf:
    keys: Keys  # (features,) sorted
    weights: NDArray[np.float32]  # (features, labels)
    transitions: NDArray[np.float32]  # (labels, labels) from × to

    @classmethod
    def fit(
        cls, keys: Keys, gold: Indices, sentence_bounds: Indices, labels: int, settings: Settings
    ) -> Self:
        """`keys` is templates × tokens, and `gold` holds each token's label. Label 0 is the background."""
        parameters = {"c1": settings.l1, "c2": settings.l2, "max_iterations": settings.iterations}
        trainer = pycrfsuite.Trainer("lbfgs", parameters, verbose=False)
        for label in range(labels):
            # A lone token without features has no gradient. It only makes sure that CRFsuite has each label.
            trainer.append([[]], [str(label)])
        attributes = _attributes(keys, gold, settings.min_background_count)
        for first, end in pairwise(sentence_bounds):
            trainer.append(attributes[first:end].to_pylist(), list(map(str, gold[first:end])))
        with TemporaryDirectory() as folder:
            trainer.train(path := f"{folder}/crfsuite")
            with pycrfsuite.Tagger().open(path) as tagger:
                return cls.from_crfsuite(tagger, labels)

    @classmethod
    def from_crfsuite(cls, tagger: pycrfsuite.Tagger, labels: int) -> Self:
        """Copy a model whose attributes are keys, and whose labels are numbers."""
        model = tagger.info()
        keys = sorted({int(key) for key, _ in model.state_features})
        rows = {key: row for row, key in enumerate(keys)}
        weights, transitions = (
            np.zeros((len(keys), labels), np.float32),
            np.zeros((labels, labels), np.float32),
        )
        for (key, label), weight in model.state_features.items():
            weights[rows[int(key)], int(label)] = weight
        for (before, after), weight in model.transitions.items():
            transitions[int(before), int(after)] = weight
        return cls(np.array(keys, np.uint64), weights, transitions)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**load_file(path))

    def save(self, path: Path) -> None:
        path.write_bytes(save(vars(self)))

    def marginals(self, keys: Keys, sentence_bounds: Indices) -> NDArray[np.float64]:
        """The probability of each label at each token, by the forward-backward algorithm."""
        scores = self._scores(keys)
        potentials = np.exp(scores - scores.max(axis=1, keepdims=True))
        transitions, lockstep = np.exp(self.transitions.astype(np.float64)), Lockstep(sentence_bounds)
        from_left = _messages(potentials, transitions, lockstep.steps(lockstep.forwards))
        from_right = _messages(potentials, transitions.T, lockstep.steps(lockstep.backwards))
        return _normalized(from_left * potentials * from_right)

    def _scores(self, keys: Keys) -> NDArray[np.float64]:
        known = pa.array(self.keys)
        # Unknown features get a row of zeros.
        rows = pc.index_in(keys.ravel(), known).fill_null(len(known)).to_numpy().reshape(keys.shape)
        weights = np.pad(self.weights, ((0, 1), (0, 0)))
        return weights.take(rows, axis=0).sum(axis=0, dtype=np.float64)


def _attributes(keys: Keys, gold: Indices, min_background_count: int) -> pa.Array:
    """For each token, those of its features that are worth a weight, as text."""
    coded = pa.array(keys.T.ravel()).dictionary_encode()
    codes = coded.indices.to_numpy().reshape(keys.T.shape)
    worthwhile = np.bincount(codes.ravel()) >= min_background_count
    worthwhile[codes[gold > 0]] = True
    kept = worthwhile[codes] & (keys.T != ABSENT)
    bounds = np.append(0, kept.sum(axis=1).cumsum())
    return pa.LargeListArray.from_arrays(bounds, coded.dictionary.take(codes[kept]).cast(pa.large_string()))


def _messages(potentials: NDArray, transitions: NDArray, steps: Iterable[Indices]) -> NDArray[np.float64]:
    """What the tokens that come earlier in `steps` say of each token's label."""
    messages = np.ones_like(potentials)
    for before, tokens in pairwise(steps):
        before = before[: len(tokens)]
        messages[tokens] = _normalized((messages[before] * potentials[before]) @ transitions)
    return messages


def _normalized(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    return rows / rows.sum(axis=1, keepdims=True)
