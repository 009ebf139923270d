"""Weights that are looked up by hash, for whole arrays at once."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from eti_core.learning.arrays import Floats
from eti_core.learning.hashing import BITS, MIXER, Hashes

SMALL = 20_000


class WeightTable:
    """A row of `weights` for each of `keys`, and zeros for any other key.

    Keys are whole hashes, or their `columns_of`, which may collide but are found three times as fast,
    through an index with a cell for every column. A small table is not worth that memory.
    Arrow's `index_in` would build a hash table anew for every batch.
    """

    def __init__(self, keys: Hashes | NDArray[np.int32], weights: np.ndarray) -> None:
        self._mixed: Hashes | None = None
        if keys.dtype == np.uint64 or len(keys) < SMALL:
            # Keys rise, so a search starts at the first with the same high bits, and soon ends.
            mixed, bits = _mixed(keys), len(keys).bit_length() + 3
            order, self._shift = np.argsort(mixed), np.uint64(64 - bits)
            self._mixed, weights = np.append(mixed[order], ~np.uint64(0)), weights[order]
            counts = np.bincount((mixed >> self._shift).view(np.int64), minlength=2**bits)
            self._index = np.cumsum(counts) - counts
        else:
            self._index = np.full(2**BITS, len(keys), np.min_scalar_type(len(keys)))
            self._index[keys] = np.arange(len(keys))
        self._weights = np.pad(weights.astype(np.float32), ((0, 1), (0, 0)))

    def look_up(self, keys: np.ndarray) -> Floats:
        return self._weights.take(self._rows(keys.ravel()).reshape(keys.shape), axis=0)

    def sums(self, keys: np.ndarray, values: Floats, owners: np.ndarray, count: int) -> Floats:
        """For each of `count` owners, the sum of its keys' weights, each times its value."""
        features = sparse.coo_array((values, (owners, self._rows(keys))), shape=(count, len(self._weights)))
        return (features @ self._weights).reshape(-1, self._weights.shape[1])  # One row comes as a vector.

    def _rows(self, keys: np.ndarray) -> np.ndarray:
        if self._mixed is None:
            return self._index.take(keys)
        mixed = _mixed(keys)
        rows = self._index.take((mixed >> self._shift).view(np.int64))
        found = self._mixed.take(rows)
        searching = np.flatnonzero(found < mixed)
        while len(searching):
            rows[searching] += 1
            found[searching] = self._mixed[rows[searching]]
            searching = searching[found[searching] < mixed[searching]]
        rows[found != mixed] = len(self._mixed) - 1
        return rows


def _mixed(keys: np.ndarray) -> Hashes:
    return np.multiply(keys, MIXER, dtype=np.uint64, casting="unsafe")
