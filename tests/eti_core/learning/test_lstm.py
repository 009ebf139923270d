from itertools import pairwise

import numpy as np
import pytest
import torch

from eti_core.learning import lstm
from eti_core.learning.graphs import FLOATS
from eti_core.learning.lstm import BYTES, BiLstm

BOUNDS = np.array([0, 2, 7, 8, 12])
CODES = np.random.default_rng(0).integers(5, size=12)


@pytest.fixture
def reference():
    torch.manual_seed(0)
    network = torch.nn.LSTM(3, 20, bidirectional=True).requires_grad_(False)
    weights = {}
    for way, (from_input, recurrent, *biases) in zip(lstm.WAYS, network.all_weights, strict=True):
        recurrent *= 3
        weights |= {f"{way}.input": from_input.T, f"{way}.recurrent": recurrent, f"{way}.bias": sum(biases)}
    return network, {name: array.numpy() for name, array in weights.items()}, 3 * torch.randn(5, 3)


@pytest.mark.parametrize(("precision", "tolerance"), [(FLOATS, 1e-5), (BYTES, 0.015)])
def test_the_states_are_torchs(reference, precision, tolerance, monkeypatch):
    monkeypatch.setattr(lstm, "SENTENCES_PER_BLOCK", 3)
    network, weights, words = reference
    states = BiLstm(weights, precision)(words.numpy(), CODES, BOUNDS).astype(np.float32)
    states = (states - precision.zero) * precision.step
    for start, end in pairwise(BOUNDS):
        np.testing.assert_allclose(states[start:end], network(words[CODES[start:end]])[0], atol=tolerance)


def test_a_sentence_alone_gets_the_very_bytes_that_it_gets_in_a_batch(reference):
    _, weights, words = reference
    run, words = BiLstm(weights), words.numpy()
    together = run(words, CODES, BOUNDS)
    for start, end in pairwise(BOUNDS):
        alone = run(words[CODES[start:end]], np.arange(end - start), np.array([0, end - start]))
        np.testing.assert_array_equal(alone, together[start:end])
