import numpy as np
import pytest

from eti_core.learning.hashed_features import Group, as_matrix
from eti_core.learning.hashing import BITS, join
from eti_core.learning.strings import stable_hash, stable_hashes
from eti_core.learning.weight_table import WeightTable


def test_join_is_the_recurrence_that_stored_weights_depend_on():
    mixer = 0x9E3779B97F4A7C15
    columns = np.array([-1, 7]), np.array([2**64 - 3, 5], np.uint64), np.array([True, False])
    for turn in range(3):
        turned, expected = columns[turn:] + columns[:turn], []
        for row in zip(*(column.tolist() for column in turned), strict=True):
            state = stable_hash("name")
            for value in row:
                state = ((state ^ state >> 29) * mixer + value) * mixer % 2**64
            expected.append(state)
        assert join("name", *turned).tolist() == expected


def test_many_texts_hash_as_each_one_does():
    texts = ["", "foo", "α-actin", "VEGF"]
    assert stable_hashes(texts).tolist() == list(map(stable_hash, texts))
    assert stable_hash("foo") == 0xF6A5C420  # MurmurHash3's own value.


@pytest.mark.parametrize("size", [0, 1, 3, 5000])
def test_a_weight_table_answers_as_a_dict_does(size):
    random = np.random.default_rng(size)
    hashes = np.append(np.array([0, 1, 2**64 - 1], np.uint64), random.integers(2**63, size=9997, dtype="u8"))
    keys, values = hashes[:size], random.integers(1, 99, size=(size, 2))
    known = dict(zip(keys.tolist(), values.tolist(), strict=True))
    found = WeightTable(keys, values).look_up(hashes.reshape(4, -1))
    assert found.reshape(-1, 2).tolist() == [known.get(key, [0, 0]) for key in hashes.tolist()]


@pytest.mark.parametrize("size", [3, 30_000, 70_000])
def test_a_table_of_columns_finds_each_of_its_own_and_no_other(size):
    keys = np.arange(size, dtype=np.int32) * 2
    found = WeightTable(keys, keys[:, None] + 1).look_up(np.arange(2 * size)).reshape(-1, 2)
    assert (found[:, 0] == keys + 1).all() and not found[:, 1].any()


def test_training_and_prediction_see_the_same_features():
    def hashes(*columns):
        return np.array(columns, np.uint64) << np.uint64(64 - BITS)

    own = Group.with_norm(1, [hashes(0, 1, 3), (np.array([2, 2, 2]), hashes(1, 1, 2))], rows=3)
    shared = Group.with_norm(4, [(np.array([1, 0]), hashes(0, 2))], rows=2, shared=np.array([1, 0, 1]))
    expected = np.array([[1.5, 0, 0, 0], [0, 1, 0.5, 0], [0.5, 1, 0.5, 0.5]])
    assert as_matrix([own, shared], 3).tocsr()[:, :4].toarray() == pytest.approx(expected)

    weights = np.array([[1, 2], [30, 40], [500, 600]], np.float16)
    table = WeightTable(np.array([0, 1, 2]), weights)
    assert own.product(table) + shared.product(table) == pytest.approx(expected[:, :3] @ weights)
