"""Runs and ranges within flat arrays, which is how all models hold a batch."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Mask = NDArray[np.bool_]


def ranges(starts: Indices, stops: Indices) -> tuple[Indices, Indices]:
    """Every number of every range, after the place of its range."""
    lengths = np.maximum(stops - starts, 0)
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(lengths) + lengths)[owners]


def portions(costs: np.ndarray, budget: int) -> list[slice]:
    """One or more runs of the items, each of which costs less than `budget` without its last item."""
    cuts = np.flatnonzero(np.diff((np.cumsum(costs) - costs) // budget)) + 1
    return [slice(start, stop) for start, stop in pairwise([0, *cuts.tolist(), len(costs)])]


def number_within(groups: Indices) -> NDArray[np.int32]:
    """Count from 0 within each run of a sorted array."""
    places = np.arange(len(groups), dtype=np.int32)
    return places - np.maximum.accumulate(places * (groups != np.roll(groups, 1)))


def distinct(values: np.ndarray) -> tuple[Indices, Indices]:
    """A place of each distinct value, and the number of each place's value. `np.unique` would sort them."""
    coded = pa.array(values).dictionary_encode()
    codes, places = coded.indices.to_numpy().astype(np.int64), np.empty(len(coded.dictionary), np.int64)
    places[codes] = np.arange(len(codes))
    return places, codes


def ranks(groups: Indices, values: np.ndarray) -> Indices:
    """Each one's place within its group, from the lowest value."""
    order, found = np.lexsort((values, groups)), np.empty(len(groups), np.int64)
    found[order] = number_within(groups[order])
    return found


def highest(groups: Indices, values: np.ndarray, count: int, otherwise: float = 0) -> Floats:
    """Of each of `count` groups, and at least `otherwise`."""
    found = np.full(count, otherwise, np.float32)
    np.maximum.at(found, groups, values.astype(np.float32, copy=False))
    return found


def last_covering(first: Indices, end: Indices, count: int) -> Indices:
    """The last of the ranges that each of `count` places lies in, or -1."""
    (owners, places), found = ranges(first, end), np.full(count, -1)
    np.maximum.at(found, places, owners)
    return found


def count_within(marked: Mask, first: Indices, end: Indices) -> Indices:
    """How many marked places each range has."""
    totals = np.append(0, np.cumsum(marked))
    return totals[end] - totals[first]


def covered(first: Indices, end: Indices, count: int) -> Mask:
    """Whether each of `count` places lies in one of the ranges."""
    depth = np.bincount(first, minlength=count + 1) - np.bincount(end, minlength=count + 1)
    return depth.cumsum()[:-1] > 0
