import sys

import lightgbm
import numpy as np
import pytest

from eti_core.errors import EtiError
from eti_core.learning.boosted_trees import Trees
from eti_core.learning.boosting import Boosting, boost, fit_trees
from eti_core.learning.crf_training import Examples


def invent(seed, values):
    return (np.random.default_rng(seed).integers(values, size=(3, 400)) + np.c_[[0, 6, 12]]).astype(np.uint64)


def test_log_odds_are_lightgbms_own(tmp_path):
    def flags(keys):
        return (keys.T[:, :, None] == np.arange(18)).any(axis=1).astype(float)

    keys, tested = invent(0, values=5), invent(1, values=6)
    data = lightgbm.Dataset(flags(keys), (keys[0] + keys[1] * keys[2]) % 3 == 0)
    booster = lightgbm.train({"objective": "binary", "min_data_in_leaf": 3, "verbosity": -1}, data, 8)
    numbers = np.arange(18)
    trees = Trees.from_lightgbm(booster.dump_model()["tree_info"], numbers.astype(np.uint64), numbers // 6)
    trees.save(tmp_path / "trees")

    found = Trees.load(tmp_path / "trees").log_odds(tested)
    np.testing.assert_allclose(found, booster.predict(flags(tested), raw_score=True), atol=1e-5)


def test_without_openmp_the_message_says_what_to_install(tmp_path, monkeypatch):
    (tmp_path / "lightgbm.py").write_text("raise OSError('libgomp.so.1: cannot open shared object file')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "lightgbm")
    with pytest.raises(EtiError, match="install libgomp1"):
        boost(np.zeros((1, 1)), np.zeros(1), Boosting(), "binary")


def test_trees_learn_what_no_sum_of_weights_can():
    def parity(keys):
        return ((keys[0] + keys[2]) % 2).astype(int)

    keys, tested = invent(0, values=2), invent(1, values=2)
    trees = fit_trees([Examples(keys, parity(keys), np.arange(400))], Boosting(trees=40))
    np.testing.assert_array_equal(trees.log_odds(tested) > 0, parity(tested))
