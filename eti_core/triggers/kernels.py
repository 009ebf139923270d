"""The kernels, each as an explicit map from a candidate word to a row of about unit length."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from eti_core.parses import Indices, Parses
from eti_core.strings import Strings
from eti_core.triggers.features import context_features

Floats = NDArray[np.float32]


class Vectors(Protocol):
    def lookup(self, words: Strings) -> Floats:
        """A row for each word as written."""


@dataclass(frozen=True)
class Candidates:
    """The tokens `at` of a batch, with all that the kernels know of it."""

    parses: Parses
    at: Indices
    in_dictionary: NDArray[np.bool_]
    vectors: Vectors


def _context(words: Candidates) -> sparse.coo_array:
    return context_features(words.parses, words.at, words.in_dictionary)


def _embedding(words: Candidates) -> Floats:
    vectors = words.vectors.lookup(words.parses.words)[words.at]
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


# A sparse map has a column for every hash. Stored models name their kernels, so none may ever change.
KERNELS: dict[str, Callable[[Candidates], sparse.coo_array | Floats]] = {
    "context": _context,
    "embedding": _embedding,
}
