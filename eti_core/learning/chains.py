"""The forward-backward algorithm, and a CRF's likelihood, over all sentences of a batch at once."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eti_core.learning.arrays import Doubles, Indices, portions, ranges
from eti_core.learning.sequences import Lockstep

# About as many scores as stay in the processor's cache.
_CELLS_AT_ONCE = 200_000


class Messages(NamedTuple):
    marginals: NDArray
    forward: NDArray
    """From each token to the next."""
    backward: NDArray
    """From each token to the one before it."""
    log_partition: float
    """The sum over the sentences."""


class Chains:
    """Arrays are labels × tokens, with the tokens in `order`, so that each step reads one slice."""

    def __init__(self, sentence_bounds: Indices) -> None:
        lockstep = Lockstep(sentence_bounds)
        self.order = lockstep.forwards
        edges = np.cumsum([0, *map(len, lockstep.steps(self.order))]).tolist()
        steps = [slice(start, stop) for start, stop in pairwise(edges)]
        self._links = [(slice(a.start, a.start + b.stop - b.start), b) for a, b in pairwise(steps)]
        self._first = steps[0] if steps else slice(0)

    def forward_backward(self, scores: NDArray, transitions: NDArray) -> Messages:
        """The work is done at the precision of `scores`."""
        highest = scores.max(axis=0)
        potentials, steps = scores - highest, np.exp(transitions, dtype=scores.dtype)
        np.exp(potentials, out=potentials)
        forward, scales = np.empty_like(potentials), np.empty_like(highest)
        scales[self._first] = potentials[:, self._first].sum(axis=0)
        forward[:, self._first] = potentials[:, self._first] / scales[self._first]
        for before, tokens in self._links:
            reached = steps.T @ forward[:, before]
            reached *= potentials[:, tokens]
            scales[tokens] = reached.sum(axis=0)
            np.divide(reached, scales[tokens], out=forward[:, tokens])

        potentials /= scales
        backward = np.ones_like(forward)
        for before, tokens in reversed(self._links):
            potentials[:, tokens] *= backward[:, tokens]
            backward[:, before] = steps @ potentials[:, tokens]
        backward *= forward
        return Messages(backward, forward, potentials, (np.log(scales) + highest).sum(dtype=float))


def marginals(scores: NDArray, transitions: NDArray, sentence_bounds: Indices) -> NDArray:
    """The probability of each label at each token. Both it and `scores` are tokens × labels."""
    found, lengths = np.empty_like(scores), np.diff(sentence_bounds)
    by_length = np.argsort(lengths)
    for part in portions(lengths[by_length] * scores.shape[1], _CELLS_AT_ONCE):
        sentences = by_length[part]
        chains = Chains(np.append(0, np.cumsum(lengths[sentences])))
        tokens = ranges(sentence_bounds[sentences], sentence_bounds[sentences + 1])[1][chains.order]
        found[tokens] = chains.forward_backward(scores[tokens].T.copy(), transitions).marginals.T
    return found


class Likelihood(Chains):
    """What every CRF is trained on, whether its scores come from hashed features or from a network."""

    def __init__(self, sentence_bounds: Indices, gold: Indices, labels: int) -> None:
        super().__init__(sentence_bounds)
        self._gold = np.eye(labels, dtype=np.float32).take(gold[self.order], axis=1)
        pairs = np.delete(gold[:-1] * labels + gold[1:], sentence_bounds[1:-1] - 1)
        self.gold_pairs = np.bincount(pairs, minlength=labels**2).reshape(labels, labels)

    def loss(self, scores: NDArray, transitions: NDArray) -> tuple[float, NDArray, Doubles]:
        """The negative log-likelihood of the gold labels, and its gradients for both arguments."""
        marginals, forward, backward, log_partition = self.forward_backward(scores, transitions)
        pairs = np.zeros(transitions.shape)
        for before, tokens in reversed(self._links):
            pairs += forward[:, before] @ backward[:, tokens].T
        pairs *= np.exp(transitions, dtype=scores.dtype)
        gold_score = (scores * self._gold).sum(dtype=float) + np.vdot(transitions, self.gold_pairs)
        return log_partition - gold_score, marginals - self._gold, pairs - self.gold_pairs


def bounds_of(chains: Indices) -> Indices:
    """Where each run of equal numbers begins, and where the last one ends."""
    return np.append(np.flatnonzero(np.diff(chains, prepend=-1)), len(chains))
