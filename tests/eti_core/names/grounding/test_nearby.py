import numpy as np
import pytest

from eti_core.learning.ranker import Ranker, Ranking
from eti_core.names.grounding.nearby import NearIndex, learn_substitutes
from eti_core.names.grounding.spelling import bag_of

NAMES = ["kidney failure", "liver failure", "heart failure", "venous thrombosis", "glycogen disease type II"]
INDEX = NearIndex.of((name, bag_of(name)) for name in NAMES)


def search(name, substitutes=None):
    return INDEX.search([bag_of(name)], substitutes or {}, count=3)[0]


def test_the_same_words_in_another_order_match_fully():
    best = search("failure of the liver")[0]
    assert (best.id, best.score) == ("liver failure", pytest.approx(1))


def test_an_added_word_lowers_recall_and_is_reported():
    best = search("mild liver failure")[0]
    assert (best.id, best.precision, best.missing) == ("liver failure", pytest.approx(1), ("mild",))
    assert best.recall < 0.8


def test_a_word_matches_another_with_its_root():
    assert not search("venous thrombotic")[0].missing


def test_another_number_is_a_disagreement():
    assert [search(f"type {n} glycogen disease")[0].agreement for n in (2, 3)] == [2, 0]


def test_words_that_alone_tell_synonyms_apart_become_substitutes():
    synonyms = [[bag_of(f"{organ} {x}") for organ in ("renal", "kidney")] for x in ("cyst", "stone", "tumor")]
    substitutes = learn_substitutes(((bags, bags) for bags in synonyms), least=2)
    assert list(substitutes["renal"]) == ["kidney"]
    assert search("renal failure", substitutes)[0].id == "kidney failure"


def test_unknown_words_and_an_empty_index_find_nothing():
    assert search("zebra") == NearIndex.of([]).search([("liver",)], {}, 3)[0] == []


def test_a_name_has_the_same_matches_alone_and_among_many():
    names = [
        "zebra",
        "liver",
        "mild renal failure",
        "venous thrombotic disease type 2 of the heart or liver",
    ] * 20
    assert INDEX.search(list(map(bag_of, names)), {}, count=3) == list(map(search, names))


def test_the_ranker_picks_the_right_row_or_none():
    groups = list(np.random.default_rng(0).random((600, 3, 2), np.float32))
    right = [(rows[:, 0] > 0.7) for rows in groups]
    ranker = Ranker.fit(groups, right, Ranking(trees=60))
    some, none = ranker.probabilities([np.float32([[0.2, 0.9], [0.9, 0.1]]), np.float32([[0.3, 0.5]])])
    assert some[1] > 0.9 and some.sum() <= 1 and none[0] < 0.1
