import pickle

import numpy as np
import pyarrow as pa
import pytest

from eti_core.learning.strings import Strings
from eti_core.parses import Parses
from eti_core.parses.rows import rows_named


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


@pytest.fixture
def parses():
    heads = [[-1, 0, 0], [-1], [1, -1]]
    starts = [[0, 2, 4], [0], [2, 4]]
    return Parses(
        pa.table({"pmid": [1, 2, 2], "sentence_id": [0, 0, 1], "heads": heads, "token_starts": starts})
    )


@pytest.mark.parametrize(
    ("distance", "expected"),
    [
        (1, [1, 2, -1, -1, 5, -1]),
        (-1, [-1, 0, 1, -1, -1, 4]),
        (2, [2, *[-1] * 5]),
        (-2, [-1, -1, 0, -1, -1, -1]),
    ],
)
def test_a_neighbour_is_in_the_same_sentence(parses, distance, expected):
    assert parses.neighbours(distance).tolist() == expected


def test_what_is_made_once_is_made_again_for_other_inputs(parses):
    def make(_, table):
        return [table]

    one, other = pa.table({"n": [1]}), pa.table({"n": [2]})
    made = parses.once(make, one)
    assert parses.beside(parses.entities).once(make, one) is made
    assert parses.once(make, other) == [other]


def test_a_batch_that_has_been_read_can_go_to_another_process(parses):
    assert parses.heads.tolist() == [-1, 0, 0, -1, 5, -1]
    assert pickle.loads(pickle.dumps(parses)).heads.tolist() == [-1, 0, 0, -1, 5, -1]


def test_a_number_names_a_row_of_its_own_document():
    events = pa.table({"pmid": [3, 1, 1], "event_id": [0, 1, 0]})
    arguments = pa.table({"pmid": [1, 3, 3, 2], "held": [0, 0, 1, None]})
    assert rows_named(events, "event_id", arguments, "held").tolist() == [2, 0, -1, -1]


def test_strings_may_have_a_value_under_two_codes():
    strings = Strings(np.array([2, 1, 0, 3], np.int32), ["be", "cell", "be", "it"])
    assert strings.isin("be", "absent").tolist() == [True, False, True, False]
    some = strings[np.array([3, 1, 3])]
    assert (some.tolist(), some.values) == (["it", "cell", "it"], ["cell", "it"])
