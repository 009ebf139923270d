import json

import numpy as np
import pytest

from eti_core.bundle import Bundle
from eti_core.embeddings import VECTORS_FILE
from eti_core.embeddings.word2vec import write_word2vec

# By dot product, `cell` would be the nearest to `increas`.
VECTORS = {
    **{placeholder: [1, 0] for placeholder in ("NUMBER", "UNUSUAL", "UNKNOWN")},
    "increas": [2, 0],
    "cell": [30, 40],
    "rise": [0.4, 0.3],
    "increa": [-1, 0],
}


@pytest.fixture
def models(tmp_path):
    Bundle(tmp_path, {}).with_model(
        "embeddings",
        lambda folder: write_word2vec(folder / VECTORS_FILE, list(VECTORS), np.array(list(VECTORS.values()))),
        feature_version=1,
    )
    return "--models", tmp_path


@pytest.mark.parametrize("word", ["Increased", " increases ", "increas"])
def test_a_word_or_its_stem_gets_other_stems_by_cosine(run_eti, models, word):
    status, out, _ = run_eti("neighbours", word, "--count", 2, "--json", *models)
    nearest = [{"rank": 1, "stem": "rise", "cosine": 0.8}, {"rank": 2, "stem": "cell", "cosine": 0.6}]
    assert (status, json.loads(out)) == (0, {"stem": "increas", "neighbours": nearest})


def test_the_list_ends_with_the_vocabulary(run_eti, models):
    _, out, _ = run_eti("neighbours", "rises", *models)
    assert [line.split()[-1] for line in out.splitlines()] == ["rise:", "cell", "increas", "increa"]


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("zebrafish", "among the 4 most"),
        ("5HT", "start with a letter"),
        ("", "letter"),
        ("T-cell", "hyphens"),
    ],
)
def test_a_word_without_a_vector_is_told_why(run_eti, models, word, cause):
    status, out, error = run_eti("neighbours", word, *models)
    assert (status, out, cause in error) == (1, "", True)
