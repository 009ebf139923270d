"""The trained trigger model: one linear scorer over the features of all kernels."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from eti_core.bundle import FEATURE_VERSIONS, Bundle
from eti_core.embeddings.vectors import Embeddings
from eti_core.parses import Indices, Parses
from eti_core.triggers.features import BITS
from eti_core.triggers.kernels import KERNELS, Candidates, Floats, Vectors
from eti_core.triggers.lexicon import Lexicon

FEATURE_VERSION = FEATURE_VERSIONS["triggers"]


@dataclass(frozen=True)
class Decision:
    """A word is a trigger if its best score passes `threshold`. The rest is Platt's scaling of that score."""

    threshold: float
    slope: float
    intercept: float

    def triggers(self, parses: Parses, lexicon: Lexicon, candidates: Indices, scores: NDArray) -> pa.Table:
        """The `triggers` table, from each candidate's score for each type."""
        best = scores.max(axis=1)
        found = best > self.threshold
        last = candidates[found]
        confidence = expit(self.slope * best[found] + self.intercept)
        first = lexicon.first_tokens(parses, last)
        whole = ~np.isin(last, first[first < last])  # A prefix is no trigger beside the word that it joins.
        return parses.mentions(
            "trigger_id",
            first[whole],
            last[whole] + 1,
            type=pa.array(lexicon.types, pa.string()).take(scores[found][whole].argmax(axis=1)),
            confidence=pa.array(confidence[whole], pa.float32()),
        )


@dataclass(frozen=True)
class TriggerModel:
    lexicon: Lexicon
    decision: Decision
    vectors: Vectors
    kernel_weights: dict[str, float]
    # A matrix under each kernel's name, and `bias`. A sparse kernel's `NAME.features` has each row's hash.
    weights: dict[str, np.ndarray]

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        folder = bundle.folder("triggers", FEATURE_VERSION)
        stored = json.loads((folder / "model.json").read_bytes())
        with np.load(folder / "weights.npz", allow_pickle=False) as arrays:
            weights = dict(arrays)
        if bundle.models["triggers"].feature_version == 1:
            stored["kernel_weights"] = bundle.models["triggers"].details["kernel_weights"]
            weights["context.features"] = weights.pop("features")
        lexicon, decision = Lexicon(**stored["lexicon"]), Decision(**stored["decision"])
        return cls(lexicon, decision, Embeddings.load(bundle), stored["kernel_weights"], weights)

    def save(self, folder: Path) -> None:
        stored = {
            "lexicon": asdict(self.lexicon),
            "decision": asdict(self.decision),
            "kernel_weights": self.kernel_weights,
        }
        (folder / "model.json").write_text(json.dumps(stored))
        np.savez_compressed(folder / "weights.npz", **self.weights)

    def predict(self, parses: Parses) -> pa.Table:
        """The `triggers` table."""
        in_dictionary = parses.lemmas.isin(*self.lexicon.dictionary)
        words = Candidates(parses, self.lexicon.candidates(parses), in_dictionary, self.vectors)
        scores = sum(self._scores(name, words) for name in self.kernel_weights) + self.weights["bias"]
        return self.decision.triggers(parses, self.lexicon, words.at, scores)

    def _scores(self, kernel: str, words: Candidates) -> Floats:
        features = KERNELS[kernel](words)
        if sparse.issparse(features):
            features = known_columns(features, self._columns[kernel])
        return features @ self._matrices[kernel]

    @cached_property
    def _columns(self) -> dict[str, NDArray[np.int32]]:
        hashes = {name: self.weights.get(f"{name}.features") for name in self.kernel_weights}
        return {name: column_index(features) for name, features in hashes.items() if features is not None}

    @cached_property
    def _matrices(self) -> dict[str, Floats]:
        return {name: self.weights[name].astype(np.float32) for name in self.kernel_weights}


def column_index(features: NDArray[np.int32]) -> NDArray[np.int32]:
    """For every possible hash, its place in `features`, or -1."""
    index = np.full(2**BITS, -1, np.int32)
    index[features] = np.arange(len(features))
    return index


def known_columns(hashed: sparse.coo_array, index: NDArray[np.int32]) -> sparse.coo_array:
    columns = index[hashed.col]
    known = columns >= 0
    shape = hashed.shape[0], int(index.max()) + 1
    return sparse.coo_array((hashed.data[known], (hashed.row[known], columns[known])), shape=shape)
