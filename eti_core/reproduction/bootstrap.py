"""Paired bootstrap intervals over documents, for F-scores and their differences."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

SAMPLES = 10_000

Counts = NDArray[np.int64]
"""A row for each document: how many items are right, how many were found, and how many are gold."""


@dataclass(frozen=True)
class Interval:
    """A figure in points, with its 95% percentile interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:+.2f} [{self.low:+.2f}, {self.high:+.2f}]"


def f_score(totals: NDArray) -> NDArray[np.float64]:
    """The F-score of counts that were summed over documents."""
    right, found, gold = np.moveaxis(totals, -1, 0)
    return 200 * right / np.maximum(found + gold, 1)


def precision(totals: NDArray) -> NDArray[np.float64]:
    return 100 * totals[..., 0] / np.maximum(totals[..., 1], 1)


def recall(totals: NDArray) -> NDArray[np.float64]:
    return 100 * totals[..., 0] / np.maximum(totals[..., 2], 1)


def f_difference(ours: Counts, other: Counts, seed: int = 0) -> Interval:
    return difference(f_score, ours, other, seed)


def difference(score: Callable[[NDArray], NDArray], ours: Counts, other: Counts, seed: int = 0) -> Interval:
    """The score of `ours` less that of `other`. Each sample draws the same documents for both."""
    draws = _draws(len(ours), seed)
    low, high = np.percentile(score(draws @ ours) - score(draws @ other), [2.5, 97.5])
    value = score(ours.sum(axis=0)) - score(other.sum(axis=0))
    # Adding zero turns -0.0 into 0.0.
    return Interval(*(round(float(number), 2) + 0.0 for number in (value, low, high)))


@lru_cache(maxsize=2)
def _draws(documents: int, seed: int) -> NDArray[np.int64]:
    """How often each sample holds each document."""
    return np.random.default_rng(seed).multinomial(documents, np.full(documents, 1 / documents), SAMPLES)
