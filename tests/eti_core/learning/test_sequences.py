from itertools import pairwise, product

import numpy as np
import pytest
import torch

from eti_core.learning.sequences import Lockstep, viterbi
from eti_core.names.network import CrfLayer

BOUNDS = np.array([0, 2, 7, 8, 12])


def path_score(path, emissions, transitions):
    return sum(transitions[a, b] for a, b in pairwise((0, *path))) + emissions[range(len(path)), path].sum()


@pytest.mark.parametrize("seed", range(5))
def test_viterbi_finds_the_best_of_all_paths(seed):
    random = np.random.default_rng(seed)
    emissions, transitions = (random.normal(size=(n, 3)).astype(np.float32) for n in (12, 3))
    labels = viterbi(emissions, transitions, Lockstep(BOUNDS))
    for start, end in pairwise(BOUNDS):
        paths = product(range(3), repeat=end - start)
        best = max(paths, key=lambda path: path_score(path, emissions[start:end], transitions))
        assert tuple(labels[start:end]) == best


def test_the_crf_layers_loss_and_gradients_are_those_of_a_sum_over_all_paths():
    torch.manual_seed(0)
    crf = CrfLayer(torch.nn.Parameter(torch.randn(7, 4)), [2, 0])
    states, gold = torch.randn(2, 4, 4, requires_grad=True), [(1, 2), (3, 4, 0)]
    torch.nn.init.normal_(crf.preferences)

    def score(path, row):
        emissions = states[row] @ crf.weight.T + crf.bias
        return sum(emissions[n, b] + crf.transitions[a, b] for n, (a, b) in enumerate(pairwise((0, *path))))

    expected = sum(
        torch.stack([score(path, row) for path in product(range(5), repeat=len(own))]).logsumexp(0)
        - score(own, row)
        for row, own in enumerate(gold)
    )
    loss = crf(states, np.array([[1, 2, 4, 4], [3, 4, 0, 2]]), np.arange(4) < np.array([[2], [3]]))
    assert loss.item() == pytest.approx(expected.item(), abs=1e-4)
    inputs = states, *crf.parameters()
    for ours, theirs in zip(*(torch.autograd.grad(value, inputs) for value in (loss, expected)), strict=True):
        assert theirs.any() and ours.numpy() == pytest.approx(theirs.numpy(), abs=1e-4)
