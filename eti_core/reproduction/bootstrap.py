"""Paired bootstrap intervals over documents, for F-scores and their differences."""

from dataclasses import dataclass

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


def f_difference(ours: Counts, other: Counts, seed: int = 0) -> Interval:
    """The F of `ours` less that of `other`. Each sample draws the same documents for both."""
    documents = len(ours)
    draws = np.random.default_rng(seed).multinomial(documents, np.full(documents, 1 / documents), SAMPLES)
    low, high = np.percentile(f_score(draws @ ours) - f_score(draws @ other), [2.5, 97.5])
    value = f_score(ours.sum(axis=0)) - f_score(other.sum(axis=0))
    return Interval(*(round(float(number), 2) + 0.0 for number in (value, low, high)))
