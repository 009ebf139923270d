"""From tokens to others in their sentences. Index -1 stands for none. Stored weights depend on this."""

import numpy as np
from numpy.typing import NDArray

from eti_core.learning.arrays import Indices, Mask
from eti_core.parses import Parses


def next_conjunct(parses: Parses) -> Indices:
    """For each token, the first conjunct after it that shares its head, or -1."""
    heads, tokens = parses.heads, np.arange(len(parses.heads))
    conjuncts = np.flatnonzero(parses.dependencies.isin("conj"))
    conjuncts = np.append(conjuncts[np.argsort(heads[conjuncts], kind="stable")], -1)
    order = heads * len(tokens) + tokens
    found = conjuncts[np.searchsorted(order[conjuncts[:-1]], order)]
    return np.where(heads[found] == heads, found, -1)


def last_dependent(heads: Indices, wanted: Mask) -> Indices:
    """Each token's last dependent among the `wanted` tokens, or -1."""
    dependents, found = np.flatnonzero(wanted), np.full(len(heads) + 1, -1)
    np.maximum.at(found, heads[dependents], dependents)
    return found[:-1]


def has_dependent(heads: Indices, wanted: Mask) -> Mask:
    found = np.zeros(len(heads) + 1, bool)
    found[heads[np.flatnonzero(wanted)]] = True
    return found[:-1]


def at(values: NDArray, tokens: Indices) -> NDArray:
    """The values of other tokens, with a fixed one where the index is -1."""
    return np.where(tokens < 0, np.array(-1).astype(values.dtype), values[tokens])
