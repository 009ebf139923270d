import os
import subprocess
import sys

import numpy as np
import pytest

from eti_core.learning.graphs import WEIGHT_STEPS, Graph, Linear, Precision


def narrowed(rows, precision):
    graph = Graph()
    return graph.function(graph.narrow(graph.input(), precision))(rows)[0]


def test_a_product_of_bytes_is_near_that_of_floats():
    random, precision = np.random.default_rng(0), Precision(limit=5)
    rows, weights, bias = (random.normal(size=shape).astype(np.float32) for shape in ((9, 70), (70, 33), 33))
    weights[:, 0], weights[:, 1] = 0, weights[:, 1] / 1000
    found, exact = Linear(weights, bias, precision)(narrowed(rows, precision)), rows @ weights + bias
    assert (np.abs(found - exact) <= 0.08 * np.linalg.norm(weights, axis=0) + 1e-6).all()


def test_numbers_past_the_limit_are_cut_and_do_not_wrap_around():
    assert narrowed(np.array([-99, -2, 0, 2, 99], np.float32), Precision(2)).tolist() == [0, 1, 128, 255, 255]


@pytest.mark.parametrize("rows", [1, 50])
def test_the_largest_operands_overflow_on_no_processor(rows):
    assert np.iinfo(np.int16).max >= 2 * 255 * WEIGHT_STEPS
    product = Linear(np.tile(np.float32([1, -1]), (300, 8)), None, Precision(limit=1))
    assert product(np.full((rows, 300), 255, np.uint8)) == pytest.approx(np.tile([300, -300], (rows, 8)))


def test_onnx_runtime_is_told_to_report_nothing_before_it_is_imported():
    # The import itself is stopped, so that a failure of this test sends nothing either.
    program = """
import os, sys
def stop(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        sys.exit(os.environ["ORT_DISABLE_TELEMETRY"])
sys.addaudithook(stop)
import eti_core.learning.graphs
"""
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "0"}
    result = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert result.stderr.strip() == "1"
