"""Walking all sentences of a batch at once, a token at a time, and Viterbi decoding in that way."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

import numpy as np

from eti_core.learning.arrays import Floats, Indices, ranges

# Few enough that a step's arrays stay in the processor's cache.
SENTENCES_PER_BLOCK = 768


class Lockstep:
    """An order of tokens: the first of every sentence, then every second, and so on.

    Longer sentences come first in each step, so those still running are always a prefix.
    """

    def __init__(self, bounds: Indices) -> None:
        lengths = np.diff(bounds)
        order = np.argsort(-lengths, kind="stable")
        running = len(lengths) - np.bincount(lengths).cumsum()[:-1]
        places, ranks = ranges(np.zeros_like(running), running)
        self.sentences = len(lengths)
        self.forwards = bounds[order][ranks] + places
        self.backwards = bounds[order + 1][ranks] - 1 - places
        self._edges = np.append(0, np.cumsum(running)).tolist()

    def steps(self, order: Indices) -> Iterator[Indices]:
        return (order[start:stop] for start, stop in pairwise(self._edges))


def blocks(steps: Sequence[Indices], sentences: int) -> Iterator[list[Indices]]:
    """The steps of so many sentences at a time."""
    for first in range(0, len(steps[0]) if steps else 0, sentences):
        yield list(takewhile(len, (step[first : first + sentences] for step in steps)))


def viterbi(emissions: Floats, transitions: Floats, lockstep: Lockstep) -> Indices:
    """The best label of each token. `transitions` is from × to, and label 0 precedes each sentence."""
    labels, order = np.empty(len(emissions), np.int64), lockstep.steps(lockstep.forwards)
    for block in blocks(list(order), SENTENCES_PER_BLOCK):
        # For each step, labels × sentences: the score of the best path that ends there.
        best = [emissions[block[0]].T + transitions[0, :, None]]
        for tokens in block[1:]:
            best.append(_best_moves(best[-1][:, : len(tokens)], transitions) + emissions[tokens].T)
        following = np.empty(0, np.int64)
        for tokens, scores in zip(reversed(block), reversed(best), strict=True):
            scores[:, : len(following)] += transitions[:, following]
            labels[tokens] = following = scores.argmax(axis=0)
    return labels


def _best_moves(scores: Floats, transitions: Floats) -> Floats:
    return (np.ascontiguousarray(scores)[:, None, :] + transitions[:, :, None]).max(axis=0)
