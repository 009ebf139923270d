"""A bidirectional LSTM, over all sentences of a batch at once."""

from collections.abc import Mapping

import numpy as np

from eti_core.learning.arrays import Floats, Indices
from eti_core.learning.graphs import Graph, Precision
from eti_core.learning.sequences import Lockstep, blocks

WAYS = ("forwards", "backwards")
BYTES = Precision(limit=1)
"""An LSTM's states lie between -1 and 1."""
# Enough for fast products of matrices, and few enough that a step's arrays stay in the processor's cache.
SENTENCES_PER_BLOCK = 320


class Lstm:
    """One direction. The weights' columns are the four gates', in PyTorch's order."""

    def __init__(self, from_input: Floats, bias: Floats, recurrent: Floats, precision: Precision) -> None:
        self.width, self._precision = len(recurrent), precision
        graph = Graph()
        inputs, of_gates = graph.input(), zip(np.hsplit(from_input, 4), np.split(bias, 4), strict=True)
        self._shares = graph.function(*(graph.product(inputs, *weights) for weights in of_gates))

        graph = Graph()
        codes, hidden, cell = graph.input(np.int64), graph.input(precision.dtype), graph.input()
        write, forget, candidate, output = (
            graph("Add", graph.product(hidden, w, None, precision), graph("Gather", graph.input(), codes))
            for w in np.hsplit(recurrent, 4)
        )
        written = graph("Mul", graph("Sigmoid", write), graph("Tanh", candidate))
        cell = graph("Add", graph("Mul", graph("Sigmoid", forget), cell), written)
        hidden = graph("Mul", graph("Sigmoid", output), graph("Tanh", cell))
        self._step = graph.function(graph.narrow(hidden, precision), cell, in_blocks=True)

    def fill(self, states: np.ndarray, inputs: Floats, codes: Indices, steps: list[Indices]) -> None:
        shares = self._shares(inputs)
        for block in blocks(steps, SENTENCES_PER_BLOCK):
            shape = len(block[0]), self.width
            hidden, cell = np.full(shape, self._precision.zero), np.zeros(shape, np.float32)
            for tokens in block:
                hidden, cell = self._step(codes[tokens], hidden[: len(tokens)], cell[: len(tokens)], *shares)
                states[tokens] = hidden


class BiLstm:
    def __init__(self, weights: Mapping[str, Floats], precision: Precision = BYTES) -> None:
        """For each of `WAYS`: `input` (inputs × gates), `bias`, and `recurrent` (gates × units)."""
        self.precision = precision
        self._ways = [
            Lstm(weights[f"{way}.input"], weights[f"{way}.bias"], weights[f"{way}.recurrent"].T, precision)
            for way in WAYS
        ]

    def __call__(self, inputs: Floats, codes: Indices, bounds: Indices) -> np.ndarray:
        """Each token's two states side by side, at `precision`. A token reads `inputs[codes[token]]`."""
        lockstep = Lockstep(bounds)
        orders = lockstep.forwards, lockstep.backwards
        states = np.empty((len(codes), 2 * self._ways[0].width), self.precision.dtype)
        for lstm, half, order in zip(self._ways, np.hsplit(states, 2), orders, strict=True):
            lstm.fill(half, inputs, codes, list(lockstep.steps(order)))
        return states
