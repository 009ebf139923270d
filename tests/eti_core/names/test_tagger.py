from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from eti_core.corpora.standoff import AnnotatedText
from eti_core.documents import Mention
from eti_core.names import hints
from eti_core.names.hints import Reading, outermost
from eti_core.names.network import CrfLayer, Encoder, Shape
from eti_core.names.swapping import Swapper
from eti_core.names.tagger import EntityTagger, Tagging, spans_of
from eti_core.names.training import label
from eti_core.syntax.word_vectors import WordVectors
from eti_core.vocabulary.model import TYPES

TEXT = "Zorbin hurt rats. Tumor necrosis factor (TNF) rose. TNF fell."
NAMES = [Mention(0, 6, "Chemical"), Mention(18, 39, "Gene")]


def hinted(reading, type, hint):
    column = reading.hints[:, TYPES.index(type) * len(hints.MATCH_HINTS) + hint]
    return reading.words[np.flatnonzero(column)].tolist()


def test_hints_show_the_longest_match_and_what_a_short_form_stands_for(marked, few_names):
    text = marked("Tumor necrosis factor (ZNF) or zeta necrosis factor (ZNF) rose. ZNF fell.")
    reading = Reading.of(text.parses, text.texts, few_names)
    assert hinted(reading, "Gene", hints.WITHIN) == ["Tumor", "necrosis", "factor"]
    assert (hinted(reading, "Disease", hints.WITHIN), hinted(reading, "Disease", hints.NESTED)) == (
        [],
        ["Tumor"],
    )
    assert reading.glosses[np.flatnonzero(reading.words.isin("ZNF"))].tolist() == ["factor"] * 3


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(1, 4)), max_size=8))
def test_outermost_ranges_lie_within_no_other(ranges):
    spans = [(first, first + length) for first, length in ranges]
    expected = [not any(c <= a and b <= d and (a, b) != (c, d) for c, d in spans) for a, b in spans]
    assert outermost(*np.array(spans, np.int64).reshape(-1, 2).T).tolist() == expected


def test_chances_are_sums_over_all_paths():
    random = np.random.default_rng(0)
    emissions, transitions = random.normal(size=(4, 3)), random.normal(size=(3, 3))
    chances = Tagging(["Gene"], emissions, transitions, np.array([0, 1, 4])).chances()
    paths = np.array(list(product(range(3), repeat=3)))
    weights = softmax([emissions[[1, 2, 3], p].sum() + transitions[[0, *p[:-1]], p].sum() for p in paths])
    assert chances[1:] == pytest.approx(np.array([np.bincount(labels, weights) for labels in paths.T]))


@pytest.mark.parametrize("sureness", [0.5, 5, 20])
def test_searching_only_the_doubtful_sentences_finds_the_same_names(sureness):
    random = np.random.default_rng(0)
    emissions, transitions = (random.normal(size=(n, 5)).astype(np.float32) for n in (600, 5))
    tagging = Tagging(["Gene", "Disease"], sureness * emissions, transitions, np.arange(0, 601, 6))
    np.testing.assert_array_equal(tagging.best_given(tagging.chances()), tagging.best())


def test_the_network_runs_as_torch_trains_it(marked, few_names):
    text, random = marked(TEXT), np.random.default_rng(0)
    torch.manual_seed(0)
    vectors = WordVectors(["factor", "rose", "tnf"], random.normal(0, 0.1, (3, 5)).astype(np.float32))
    encoder = Encoder(vectors, Shape(4, 3, 6, dropout=0, vector_dropout=0, name_dropout=0, match_dropout=0))
    crf = CrfLayer(torch.nn.Parameter(torch.randn(3, 12)), [0])
    weights = {name: weight.detach().numpy() for name, weight in (encoder.export() | crf.export("")).items()}
    tagger = EntityTagger(["Gene"], vectors.words, {"vectors": encoder.vectors, **weights})
    tagging, _ = tagger.tag(Reading.of(text.parses, text.texts, few_names))

    [(corpus, tokens)] = label([AnnotatedText("", TEXT, NAMES, [])], text.parses, few_names).epoch(
        1000, random
    )
    expected = (encoder(corpus, tokens, random) @ crf.weight.T + crf.bias).detach().numpy()
    assert tagging.emissions[tokens[tokens >= 0]] == pytest.approx(expected[tokens >= 0], abs=0.05)


def test_swapped_names_keep_their_labels_and_get_their_own_hints(
    marked, few_names, shipped_parser, monkeypatch
):
    monkeypatch.setattr("eti_core.names.swapping.SWAP_CHANCE", 1)
    corpus = label([AnnotatedText("", TEXT[:17], NAMES[:1], [])], marked(TEXT[:17]).parses, few_names)
    swapped = Swapper(few_names, [], shipped_parser.syntax.nlp.tokenizer).swap(
        corpus, np.random.default_rng(0)
    )
    assert swapped.words.tolist() == ["Donepezil", "hurt", "rats", "."]
    assert [column.tolist() for column in spans_of(swapped.labels)] == [[0], [1], [0]]
    assert (hinted(corpus, "Chemical", hints.EXACT), hinted(swapped, "Chemical", hints.EXACT)) == (
        [],
        ["Donepezil"],
    )
