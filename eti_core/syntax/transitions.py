"""Greedy arc-eager parsing, with one move in every passage of a batch at each step.

The moves are those that spaCy's parser is trained on: they also find sentences, and a later one can
mend an earlier. The tests hold the trees to spaCy's.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from eti_core.learning.arrays import Floats, Indices, Mask
from eti_core.learning.graphs import STEPS, Function, Graph, Precision

NO_TOKEN = -1
"""Every array over tokens has a spare last cell, which this index finds."""
STARTS_SENTENCE, MAY_START_SENTENCE, WITHIN_SENTENCE = 1, 0, -1
SHIFT, REDUCE, LEFT_ARC, RIGHT_ARC, BREAK = range(5)
_ANSWER_DIGITS = np.array([8, 4, 2, 1])
"""These read a column of `States.allowed` as a binary number."""
_FREE = -1
"""In place of an action, where there is a choice."""


class States:
    """A stack and a buffer for each unfinished passage, as lists that are linked through the tokens."""

    def __init__(self, bounds: Indices, starts: NDArray[np.int8]) -> None:
        def links() -> Indices:
            return np.full(len(starts) + 1, NO_TOKEN)

        self.front, self.top = bounds[:-1].copy(), np.full(len(bounds) - 1, NO_TOKEN)
        self.behind, self.below = np.arange(1, len(starts) + 2), links()
        self.behind[bounds - 1] = NO_TOKEN
        self.heads, self.actions = links(), links()
        self.last_left, self.last_right, self.earlier_right = links(), links(), links()
        self.starts = np.append(starts, np.int8(STARTS_SENTENCE))
        self.put_back = np.zeros(len(starts) + 1, bool)

    def context(self) -> Indices:
        """The eight tokens from which each passage's next move is chosen, as a column."""
        front, top, second = self.front, self.top, self.below[self.top]
        children = self.last_left[front], self.last_left[top], self.last_right[top]
        return np.array([front, self.behind[front], top, second, self.below[second], *children])

    def allowed(self, context: Indices) -> Mask:
        """For each passage, as a column: whether it may shift, reduce, draw an arc, and break."""
        front, following, top, second = context[:4]
        start, has_top = self.starts[front], top != NO_TOKEN
        arc = has_top & (start != STARTS_SENTENCE)
        shift = ~has_top | arc & (following != NO_TOKEN) & ~self.put_back[front]
        reduce = has_top & ((second != NO_TOKEN) | (start != WITHIN_SENTENCE))
        break_ = (following == front + 1) & (self.starts[following] == MAY_START_SENTENCE)
        return np.array([shift, reduce, arc, break_ & (front != NO_TOKEN)])

    def advance(self, moves: Indices, actions: Indices) -> None:
        """Make a move in each passage, and drop those that it finishes. An arc remembers its action."""
        front, top = self.front, self.top
        left, right, reduce = moves == LEFT_ARC, moves == RIGHT_ARC, moves == REDUCE
        self._left_arcs(front[left], top[left], actions[left])
        self._right_arcs(top[right], front[right], actions[right])
        self.starts[front[moves == BREAK] + 1] = STARTS_SENTENCE

        second, push = self.below[top], right | (moves == SHIFT)
        self.below[front[push]] = top[push]
        self.top = np.where(push, front, np.where(left | reduce, second, top))
        self.front = np.where(push, self.behind[front], front)

        # A word that leaves the stack without a head goes back to the buffer, unless it is a root.
        if len(orphaned := np.flatnonzero(reduce & (self.heads[top] == NO_TOKEN) & (second != NO_TOKEN))):
            orphans = self.front[orphaned] = top[orphaned]
            self.behind[orphans], self.put_back[orphans] = front[orphaned], True

        unfinished = (self.front != NO_TOKEN) | (self.top != NO_TOKEN)
        self.front, self.top = self.front[unfinished], self.top[unfinished]

    def _left_arcs(self, heads: Indices, children: Indices, actions: Indices) -> None:
        # A child that has a head already is taken from it.
        self.last_right[self.heads[children]] = self.earlier_right[children]
        self.heads[children], self.actions[children] = heads, actions
        self.last_left[heads], self.put_back[heads] = children, False

    def _right_arcs(self, heads: Indices, children: Indices, actions: Indices) -> None:
        self.heads[children], self.actions[children] = heads, actions
        self.earlier_right[children], self.last_right[heads] = self.last_right[heads], children


@dataclass(frozen=True)
class TransitionParser:
    """Scores actions, which are moves with labels, by one maxout layer over a state's eight tokens."""

    moves: Indices  # (actions,)
    from_tokens: Floats  # (pieces, 8, width, units)
    from_missing: Floats  # (pieces, 8, units)
    hidden_bias: Floats  # (pieces, units)
    output: Floats  # (units, actions)
    output_bias: Floats  # (actions,)
    precision: Precision  # of the tokens

    def parse(self, tokens: np.ndarray, bounds: Indices, starts: NDArray[np.int8]) -> tuple[Indices, Indices]:
        """Each token's head and the action that gave it, both -1 for a root. No passage may be empty."""
        # A further column marks the row for "no token".
        rows = np.pad(tokens, (0, 1), constant_values=self.precision.zero)
        rows[NO_TOKEN, -1] += STEPS
        states = States(bounds, starts)
        while len(states.top):
            context = states.context()
            answers = _ANSWER_DIGITS @ states.allowed(context)
            actions = self._forced[answers]
            if len(free := (actions == _FREE).nonzero()[0]):
                actions[free] = self._scores(rows, context.T[free], answers[free])[0].argmax(axis=1)
            states.advance(self.moves[actions], actions)
        return states.heads[:-1], states.actions[:-1]

    @cached_property
    def _scores(self) -> Function:
        graph, precision = Graph(), self.precision
        from_mark = self.from_missing[:, :, None] / (STEPS * precision.step)
        weights = np.concatenate([self.from_tokens, from_mark], axis=2)
        states = graph("Flatten", graph("Gather", graph.input(precision.dtype), graph.input(np.int64)))
        hidden = graph.maxout(
            states, weights.reshape(len(weights), -1, len(self.output)), self.hidden_bias, precision
        )
        biases = graph("Gather", self._biases, graph.input(np.int64))
        return graph.function(graph("Gemm", hidden, self.output, biases), in_blocks=True)

    @cached_property
    def _forced(self) -> Indices:
        """For each answer of `States.allowed`, the action if only one is left, which needs no scores."""
        allowed = np.isfinite(self._biases)
        return np.where(allowed.sum(axis=1) == 1, allowed.argmax(axis=1), _FREE)

    @cached_property
    def _biases(self) -> Floats:
        """The output's bias for each answer of `States.allowed`, with -∞ for what that forbids."""
        answers = product((False, True), repeat=4)
        allowed = np.array([(shift, reduce, arc, arc, break_) for shift, reduce, arc, break_ in answers])
        return np.where(allowed[:, self.moves], self.output_bias, np.float32(-np.inf))
