"""`eti train names` and `eti train grounding`, on a toy corpus of mentions."""

import pytest

from eti_core.bundle import Bundle
from tests.jobs.toy_corpora import BIORED, pubtator
from tests.vocabularies import tiny_vocabulary


@pytest.fixture
def mentions(tmp_path):
    (path := tmp_path / "toy.PubTator").write_text(pubtator(BIORED))
    return path


@pytest.fixture
def entities(tmp_path):
    (folder := tmp_path / "entities").mkdir()
    (folder / "train.tsv").write_text("We\tO\nsaw\tO\nactin\tB-Protein\n\n")
    return folder


@pytest.fixture
def out(tmp_path):
    return tiny_vocabulary(Bundle.for_training(tmp_path / "bundle").path).path


def test_a_new_vocabulary_or_grounding_makes_nothing_stale_but_claims(run_eti, mentions, out):
    assert run_eti("train", "grounding", "--corpus", mentions, "--out", out)[0] == 0
    assert Bundle.open(out).models["grounding"] != Bundle.open().models["grounding"]
    assert set(Bundle.open(out).stale()) <= {"claims"}


def test_corpora_that_cannot_teach_the_model_are_refused_before_anything_is_written(
    run_eti, mentions, entities, tmp_path
):
    for message, arguments in {
        "add a --corpus of those": ("names", "--corpus", mentions),
        "leaves nothing": ("names", "--corpus", entities, "--corpus", mentions, "--hold-out", mentions),
        "no --corpus has identifiers": ("grounding", "--corpus", entities),
    }.items():
        status, _, error = run_eti("train", *arguments, "--out", tmp_path / "new")
        assert (status, message in error, (tmp_path / "new").exists()) == (1, True, False)
