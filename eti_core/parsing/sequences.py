"""An LSTM and Viterbi decoding in NumPy, over all sentences of a batch at once."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from eti_core.parses import Indices

Floats = NDArray[np.float32]


class Lockstep:
    """An order of tokens: the first of every sentence, then every second, and so on.

    Longer sentences come first in each step, so those still running are always a prefix.
    """

    def __init__(self, bounds: Indices) -> None:
        lengths = np.diff(bounds)
        rank = np.argsort(np.argsort(-lengths, kind="stable"))
        sentences = np.repeat(np.arange(len(lengths)), lengths)
        places = np.arange(bounds[-1]) - bounds[sentences]
        self.sentences = len(lengths)
        self.forwards = np.lexsort((rank[sentences], places))
        self.backwards = (bounds[sentences + 1] - 1 - places)[self.forwards]
        self._edges = np.append(0, np.cumsum(np.bincount(places))).tolist()

    def steps(self, order: Indices) -> Iterator[Indices]:
        return (order[start:stop] for start, stop in pairwise(self._edges))


def run_lstm(inputs: Floats, codes: NDArray[np.int32], recurrent: Floats, steps: Iterator[Indices]) -> Floats:
    """Each token's hidden state. `inputs[codes[token]]` is its share of the gates, in PyTorch's order."""
    width = recurrent.shape[1]
    # tanh(x) = 2 sigmoid(2x) − 1, and NumPy's exp is the faster, so one sigmoid serves all four gates.
    slopes = np.repeat(np.array([1, 1, 2, 1], np.float32), width)
    inputs, recurrent = inputs * slopes, recurrent.T * slopes
    states = np.empty((len(codes), width), np.float32)
    hidden = cell = np.zeros_like(states)
    for tokens in steps:
        gates = hidden[: len(tokens)] @ recurrent
        gates += inputs[codes[tokens]]
        write, forget, candidate, output = np.split(_sigmoid_in_place(gates), 4, axis=1)
        cell = forget * cell[: len(tokens)] + write * (2 * candidate - 1)
        states[tokens] = hidden = output * (2 * _sigmoid_in_place(2 * cell) - 1)
    return states


def _sigmoid_in_place(values: Floats) -> Floats:
    np.exp(np.negative(values.clip(-30, 30, out=values), out=values), out=values)
    values += 1
    return np.reciprocal(values, out=values)


def viterbi(emissions: Floats, transitions: Floats, lockstep: Lockstep) -> Indices:
    """The best label of each token. `transitions` is from × to, and label 0 precedes each sentence."""
    steps = list(lockstep.steps(lockstep.forwards))
    best = np.empty_like(emissions)
    for number, tokens in enumerate(steps):
        if number == 0:
            best[tokens] = emissions[tokens] + transitions[0]
        else:
            before = np.ascontiguousarray(best[tokens - 1].T)
            best[tokens] = emissions[tokens] + (before[:, None, :] + transitions[:, :, None]).max(axis=0).T

    labels = np.empty(len(emissions), np.int64)
    following = np.empty(0, np.int64)
    for tokens in reversed(steps):
        scores = best[tokens]
        scores[: len(following)] += transitions.T[following]
        labels[tokens] = following = scores.argmax(axis=1)
    return labels
