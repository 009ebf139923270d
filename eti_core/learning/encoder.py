"""A BiLSTM over each sentence, and one step along its dependencies: what every reader starts with."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from eti_core.learning.arrays import Floats, Indices, distinct
from eti_core.learning.graphs import Linear
from eti_core.learning.hashing import Hashes, join
from eti_core.learning.lstm import BYTES, BiLstm
from eti_core.learning.weight_table import WeightTable

# So many times a unit vector's parts have about the spread that the LSTM's first weights expect.
STRETCH = 6


@dataclass(frozen=True)
class Sentences:
    """Their tokens end to end. `words` are rows of `vectors`, and a root is its own head."""

    bounds: Indices
    heads: Indices
    vectors: Floats
    words: Indices
    token_hashes: Hashes


@dataclass(frozen=True)
class States:
    """Those of some of a page's tokens. `rows` has the row of each such token."""

    values: Floats
    rows: Indices

    def projected(self, weights: Floats, tokens: Indices) -> Floats:
        """These tokens' states times the weights, worked out once for each token."""
        places, codes = distinct(tokens)
        return (self.values[self.rows[tokens[places]]] @ weights)[codes]


@dataclass(frozen=True)
class Encoder:
    """`encoder_training.py` has the same network in torch."""

    weights: Mapping[str, np.ndarray]

    def _encode(self, page: Sentences, *wanted: Indices) -> States:
        """The states of the wanted tokens, each mixed with those of its head and its dependents."""
        tokens, codes = distinct(join("token", page.words, *page.token_hashes.T))
        described = sum(self._tables["tokens"].look_up(hashes) for hashes in page.token_hashes[tokens].T)
        states = self._lstm(np.hstack([page.vectors[page.words[tokens]], described]), codes, page.bounds)

        is_wanted = np.zeros(len(states), bool)
        is_wanted[np.concatenate(wanted, axis=None)] = True
        rows, dependents = is_wanted.cumsum() - 1, np.flatnonzero(is_wanted[page.heads])
        mixed = self._from_self(np.hstack([states[is_wanted], states[page.heads[is_wanted]]]))
        links = (
            np.ones(len(dependents), np.float32),
            rows[page.heads[dependents]],
            np.arange(len(dependents) + 1),
        )
        mixed += sparse.csc_array(links, (len(mixed), len(dependents))) @ self._from_dependents(
            states[dependents]
        )
        return States(np.maximum(mixed, 0, out=mixed), rows)

    @cached_property
    def _lstm(self) -> BiLstm:
        return BiLstm(self._floats)

    @cached_property
    def _from_self(self) -> Linear:
        """Of a token's state beside its head's."""
        w = self._floats
        return Linear(np.vstack([w["own"], w["head"]]), w["own.bias"], BYTES)

    @cached_property
    def _from_dependents(self) -> Linear:
        return Linear(self._floats["dependents"], None, BYTES)

    @cached_property
    def _floats(self) -> dict[str, Floats]:
        return {name: array.astype(np.float32) for name, array in self.weights.items()}

    @cached_property
    def _tables(self) -> dict[str, WeightTable]:
        return {
            name: WeightTable(self.weights[f"{name}.keys"], self.weights[name])
            for name in ("tokens", "marks")
        }
