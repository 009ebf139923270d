"""Features as hashes, made for whole arrays at once. Stored weights depend on every bit of this."""

import numpy as np
from numpy.typing import NDArray

from eti_core.strings import stable_hash

Hashes = NDArray[np.uint64]

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def join(name: str, *columns: np.ndarray) -> Hashes:
    """For each row, one hash of a template's name and the row's values, which are hashes, integers or flags.

    The high bits are the well-mixed ones.
    """
    hashes = np.full(len(columns[0]), stable_hash(name), np.uint64)
    for column in columns:
        hashes = ((hashes ^ hashes >> np.uint64(29)) * _MIXER + column.astype(np.uint64, copy=False)) * _MIXER
    return hashes


def padded(column: Hashes) -> Hashes:
    """The column with a last cell, which index -1 finds where there is no token."""
    return np.append(column, np.uint64(0))
