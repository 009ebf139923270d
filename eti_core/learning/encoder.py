"""A BiLSTM over each sentence, and one step along its dependencies: what every reader starts with."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from eti_core.learning.arrays import Floats, Indices
from eti_core.learning.graphs import Function, Graph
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
class Encoder:
    """`encoder_training.py` has the same network in torch."""

    weights: Mapping[str, np.ndarray]

    def _encode(self, page: Sentences) -> Floats:
        """Each token's state, mixed with those of its head and its dependents."""
        keys = join("token", page.words, *page.token_hashes.T)
        _, tokens, codes = np.unique(keys, return_index=True, return_inverse=True)
        described = sum(self._tables["tokens"].look_up(hashes) for hashes in page.token_hashes[tokens].T)
        states = self._lstm(np.hstack([page.vectors[page.words[tokens]], described]), codes, page.bounds)
        count, (own, of_dependents) = len(states), self._mixing(states, page.heads)
        dependents = sparse.csc_array(
            (np.ones(count, np.float32), page.heads, np.arange(count + 1)), (count, count)
        )
        own += dependents @ of_dependents
        return np.maximum(own, 0, out=own)

    def _projected(self, states: Floats, name: str, tokens: Indices) -> Floats:
        """These tokens' states times the named weights, worked out once for each token."""
        distinct, places = np.unique(tokens, return_inverse=True)
        return (states[distinct] @ self._floats[name])[places]

    @cached_property
    def _lstm(self) -> BiLstm:
        return BiLstm(self._floats)

    @cached_property
    def _mixing(self) -> Function:
        """From the states and heads: what each token gets from itself and its head, and gives to its head."""
        w, graph = self._floats, Graph()
        states, heads = graph.input(BYTES.dtype), graph.input(np.int64)
        with_heads = graph("Concat", states, graph("Gather", states, heads), axis=1)
        own = graph.product(with_heads, np.vstack([w["own"], w["head"]]), w["own.bias"], BYTES)
        return graph.function(own, graph.product(states, w["dependents"], None, BYTES))

    @cached_property
    def _floats(self) -> dict[str, Floats]:
        return {name: array.astype(np.float32) for name, array in self.weights.items()}

    @cached_property
    def _tables(self) -> dict[str, WeightTable]:
        return {
            name: WeightTable(self.weights[f"{name}.keys"], self.weights[name])
            for name in ("tokens", "marks")
        }
