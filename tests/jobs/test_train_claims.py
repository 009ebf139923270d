"""The corpora that `eti train claims` takes. tests/deploy/test_build_bundle.py trains a model with it."""

import pytest

from eti_core.errors import EtiError
from jobs.cli.train_claims import _read_corpora
from tests.jobs.toy_corpora import BIORED, pubtator


def test_held_out_abstracts_are_left_out_of_every_corpus(tmp_path):
    (corpus := tmp_path / "toy.PubTator").write_text(pubtator(BIORED))
    (held_out := tmp_path / "test.PubTator").write_text(pubtator({"causes": "CID"}))
    [kept] = _read_corpora([corpus], [held_out])
    assert [int(text.name) for text, _ in kept] == list(range(6, 18))
    with pytest.raises(EtiError, match="leaves nothing of"):
        _read_corpora([corpus], [corpus])


@pytest.mark.parametrize(
    ("type", "message"),
    [(None, "labels no relations"), ("Likes", "none of the types"), ("CID", "must have BioRED's types")],
)
def test_a_corpus_that_cannot_teach_is_refused_before_any_work(run_eti, tmp_path, type, message):
    pytest.importorskip("torch")
    (corpus := tmp_path / "toy.PubTator").write_text(pubtator({"causes": type}))
    status, _, error = run_eti("train", "claims", "--corpus", corpus, "--out", tmp_path / "bundle")
    assert status != 0
    assert message in " ".join(error.split())
    assert not (tmp_path / "bundle").exists()
