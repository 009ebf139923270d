import numpy as np
import pyarrow as pa
import pytest

from eti_core.parses import Parses, number_within, portions
from eti_core.strings import Strings


def test_words_are_cut_by_code_points():
    sentences = {
        "pmid": [5, 2],
        "sentence_id": [0, 1],
        "start_char": [0, 40],
        "text": ["ß-actin\u00a0 é", "𝛼 binds 細胞"],
        "token_starts": [[0, 1, 2, 9], [40, 42, 48]],
        "token_ends": [[1, 2, 7, 10], [41, 47, 50]],
        "heads": [[-1, 0, 0, 0], [-1, 0, 0]],
    }
    assert Parses(pa.table(sentences)).words.tolist() == ["𝛼", "binds", "細胞", "ß", "-", "actin", "é"]


@pytest.mark.parametrize(
    ("costs", "expected"),
    [([], [[]]), ([4, 4, 4, 4], [[4, 4, 4], [4]]), ([1, 50, 2, 3], [[1, 50], [2, 3]])],
)
def test_portions_end_with_the_item_that_spends_the_budget(costs, expected):
    assert [costs[run] for run in portions(np.array(costs), 10)] == expected


def test_numbers_start_again_in_each_group():
    assert number_within(np.array([3, 3, 4, 9, 9, 9])).tolist() == [0, 1, 0, 0, 1, 2]
    assert number_within(np.array([3, 3])).tolist() == [0, 1]


def test_strings_may_have_a_value_under_two_codes():
    strings = Strings(np.array([2, 1, 0, 3], np.int32), ["be", "cell", "be", "it"])
    assert strings.isin("be", "absent").tolist() == [True, False, True, False]
    some = strings[np.array([3, 1, 3])]
    assert (some.tolist(), some.values) == (["it", "cell", "it"], ["cell", "it"])
