"""The networks' runtime: graphs of operators, built from a model's weights and run by ONNX Runtime.

A graph is only ever built here. None is read from a bundle, whose files stay plain arrays.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from eti_core.learning.arrays import Floats

# Unless it finds this when it is imported, ONNX Runtime reports its use to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime
from onnx import helper, numpy_helper

Value = str
"""The name of an input, or of an operator's result."""
Function = Callable[..., list[Any]]
"""From an array for each input, in the order in which they were declared, to the list of outputs."""

ZERO, STEPS = np.uint8(128), 127
"""The byte that stands for 0, and the steps from there to the limit."""
WEIGHT_STEPS = 64
"""Processors without VNNI add two products in 16 bits. 2 × 255 × 64 fits, so all get the same exact sums."""
_ONNX, _EXTRAS = helper.make_opsetid("", 19), helper.make_opsetid("com.microsoft", 1)


@dataclass(frozen=True)
class Precision:
    """How a product's operands are kept: as bytes that span ±`limit`, or as they are if there is none.

    The limit follows from the weights alone, so no row depends on its batch. Larger numbers are cut to it.
    """

    limit: float | None = None

    @property
    def dtype(self) -> DTypeLike:
        return np.uint8 if self.limit else np.float32

    @property
    def step(self) -> np.float32:
        return np.float32((self.limit or STEPS) / STEPS)

    @property
    def zero(self) -> np.generic:
        return ZERO if self.limit else np.float32(0)


FLOATS = Precision()


class Graph:
    def __init__(self) -> None:
        self._inputs: list[Any] = []
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._names = map(str, count())

    def input(self, dtype: DTypeLike = np.float32) -> Value:
        name = next(self._names)
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def __call__(self, operator: str, *operands: Value | np.ndarray | np.generic, **settings: Any) -> Value:
        """Apply one of ONNX's operators."""
        name = next(self._names)
        self._nodes.append(helper.make_node(operator, list(map(self._named, operands)), [name], **settings))
        return name

    def rows(self, value: Value, start: int, stop: int | None) -> Value:
        """`value[start:stop]`."""
        return self("Slice", value, np.array([start]), np.array([2**62 if stop is None else stop]))

    def narrow(self, value: Value, precision: Precision) -> Value:
        return self("QuantizeLinear", value, precision.step, ZERO) if precision.limit else value

    def product(
        self, value: Value, weights: Floats, bias: Floats | None = None, precision: Precision = FLOATS
    ) -> Value:
        """`value @ weights + bias`, in floats. `value` has been narrowed to `precision`."""
        biases = [] if bias is None else [bias]
        if not precision.limit:
            return self("Gemm", value, weights, *biases)
        steps = np.abs(weights).max(axis=0).clip(1e-30) / np.float32(WEIGHT_STEPS)
        whole = np.rint(weights / steps).astype(np.int8)
        operands = whole, precision.step, steps, ZERO, np.int8(0), *biases
        return self("MatMulIntegerToFloat", value, *operands, domain=_EXTRAS.domain)

    def maxout(self, value: Value, weights: Floats, bias: Floats, precision: Precision) -> Value:
        """The highest of several products, whose `weights` and `bias` are stacked."""
        return self(
            "Max", *(self.product(value, *piece, precision) for piece in zip(weights, bias, strict=True))
        )

    def function(self, *outputs: Value, in_blocks: bool = False) -> Function:
        """It runs on one thread, since Spark gives each core a process of its own.

        One that is called `in_blocks` of a bounded size keeps its memory from call to call.
        """
        results = list(map(helper.make_empty_tensor_value_info, outputs))
        graph = helper.make_graph(self._nodes, "eti", self._inputs, results, self._constants)
        model = helper.make_model(graph, ir_version=9, opset_imports=[_ONNX, _EXTRAS])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_mem_pattern = 1, False
        options.enable_cpu_mem_arena = in_blocks
        # Its rewriting would change what is rounded from one of its releases to the next.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        names = [value.name for value in self._inputs]
        return lambda *arrays: session.run(None, dict(zip(names, arrays, strict=True)))

    def _named(self, operand: Value | np.ndarray | np.generic) -> Value:
        if isinstance(operand, str):
            return operand
        self._constants.append(numpy_helper.from_array(np.asarray(operand), name := next(self._names)))
        return name


class Linear:
    """`rows @ weights + bias`, for rows that have been narrowed to `precision`."""

    def __init__(self, weights: Floats, bias: Floats | None = None, precision: Precision = FLOATS) -> None:
        graph = Graph()
        self._run = graph.function(graph.product(graph.input(precision.dtype), weights, bias, precision))

    def __call__(self, rows: np.ndarray) -> Floats:
        return self._run(rows)[0]
