"""Our array code against spaCy's own running of the same weights."""

import copy

import numpy as np
import pytest
import spacy

from eti_core.bundle import SHIPPED
from eti_core.syntax import encoder
from eti_core.syntax.networks import ArrayNetworks, run_in_spacy
from eti_core.syntax.spacy_parts import bounds_of
from eti_core.syntax.transitions import MAY_START_SENTENCE, STARTS_SENTENCE, WITHIN_SENTENCE

PROSE = (
    "Loss of p53, which we didn't expect, promotes the survival of the cells that line tumour vessels. "
    "Let's assume that it's VEGF's doing (e.g. in Jan. or Sept.). Mice and rats given 5 mg of aspirin "
    "lived longer than controls did; however, neither weight nor Bcl-2/Bax ratios changed. Why? Xq17zz."
)


@pytest.fixture(scope="module")
def nlp():
    return spacy.load(SHIPPED / "parser/spacy")


def assert_same_trees(nlp, texts, random):
    docs = [nlp.tokenizer(text) for text in texts]
    bounds = bounds_of(docs)
    kinds = [WITHIN_SENTENCE, MAY_START_SENTENCE, STARTS_SENTENCE]
    starts = random.choice(kinds, bounds[-1], p=[0.6, 0.37, 0.03]).astype(np.int8)
    starts[bounds[:-1]] = STARTS_SENTENCE
    ours, theirs = ArrayNetworks(nlp, in_bytes=False)(docs, starts), run_in_spacy(nlp, docs, starts)
    assert ours.tags.tolist() == theirs.tags.tolist()
    assert ours.heads.tolist() == theirs.heads.tolist()
    assert ours.dependencies.tolist() == theirs.dependencies.tolist()


def jumbles(random):
    return [PROSE, "Alone", *(" ".join(random.choice(PROSE.split(), length)) for length in range(1, 50))]


def test_the_shipped_parser_runs_on_arrays(shipped_parser):
    assert ArrayNetworks.can_run(shipped_parser.syntax.nlp)


@pytest.mark.parametrize("block", [7, 512])
def test_prose_and_jumbled_words_get_spacys_trees(nlp, block, monkeypatch):
    monkeypatch.setattr(encoder, "TOKENS_PER_BLOCK", block)
    random = np.random.default_rng(block)
    assert_same_trees(nlp, jumbles(random), random)


@pytest.mark.parametrize("seed", range(3))
def test_a_parser_that_tries_every_odd_move_gets_spacys_trees(nlp, seed):
    random, upper = np.random.default_rng(seed), nlp.get_pipe("parser").model.get_ref("upper")
    trained = upper.get_param("W")
    noise = random.normal(size=trained.shape).astype(np.float32)
    noise[[0, 1, -1]] *= 2  # Shift, reduce and break would seldom beat the best of all arcs.
    upper.set_param("W", noise)
    try:
        assert_same_trees(nlp, jumbles(random), random)
    finally:
        upper.set_param("W", trained)


def test_bytes_give_nearly_the_trees_of_floats(nlp):
    docs = [nlp.tokenizer(text) for text in [PROSE, *PROSE.split(". ")]]
    starts = np.full(bounds_of(docs)[-1], MAY_START_SENTENCE, np.int8)
    starts[bounds_of(docs)[:-1]] = STARTS_SENTENCE
    for ours, exact in zip(
        *(ArrayNetworks(nlp, in_bytes)(docs, starts) for in_bytes in (True, False)), strict=True
    ):
        assert np.mean(np.array(ours.tolist()) == exact.tolist()) > 0.97


def test_other_networks_are_left_to_spacy(nlp):
    config = copy.deepcopy(nlp.config)
    config["components"]["tok2vec"]["model"]["embed"]["attrs"][-1] = "SPACY"
    assert not ArrayNetworks.can_run(spacy.util.load_model_from_config(config))


def test_a_parser_of_crossing_arcs_is_left_to_spacy():
    nlp = spacy.load(SHIPPED / "parser/spacy")
    nlp.get_pipe("parser").add_label("relcl||dobj")
    nlp.get_pipe("parser").model.attrs["unseen_classes"].clear()
    assert not ArrayNetworks.can_run(nlp)
