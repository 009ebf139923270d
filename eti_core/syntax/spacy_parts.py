"""spaCy's documents and layers as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.vocab import Vocab

from eti_core.learning.arrays import Floats, Indices
from eti_core.learning.graphs import Graph, Precision, Value
from eti_core.learning.strings import Strings

Model = Any
"""thinc's, whose array types NumPy's own do not accept."""
_LEAST_VARIANCE = 1e-8


def bounds_of(docs: Sequence[Doc]) -> Indices:
    return np.cumsum([0, *map(len, docs)])


def columns_of(docs: Sequence[Doc], *attributes: int) -> NDArray[np.uint64]:
    """A row for each attribute, over all tokens."""
    return np.concatenate([doc.to_array(list(attributes)) for doc in docs]).T


def strings_of(keys: NDArray[np.uint64], vocab: Vocab) -> Strings:
    distinct, codes = np.unique(keys, return_inverse=True)
    return Strings(codes.astype(np.int32), [vocab.strings[key] for key in distinct.tolist()])


def layers_of(model: Model, name: str) -> list[Model]:
    return [layer for layer in model.walk(order="dfs_pre") if layer.name == name]


@dataclass(frozen=True)
class Maxout:
    """A maxout layer, and the layer normalization that follows it."""

    weights: Floats  # (pieces, inputs, units)
    bias: Floats  # (pieces, units)
    gain: Floats
    shift: Floats

    @classmethod
    def all_of(cls, model: Model) -> list[Self]:
        return [
            cls(own.get_param("W").transpose(1, 2, 0), own.get_param("b").T, *map(norm.get_param, "Gb"))
            for own, norm in zip(layers_of(model, "maxout"), layers_of(model, "layernorm"), strict=True)
        ]

    @property
    def power(self) -> float:
        """About the mean square of its output, whatever its input."""
        return float(np.mean(self.gain**2 + self.shift**2))

    def apply(self, graph: Graph, value: Value, precision: Precision) -> Value:
        units = graph.maxout(value, self.weights, self.bias, precision)
        return graph("LayerNormalization", units, self.gain, self.shift, epsilon=_LEAST_VARIANCE)
