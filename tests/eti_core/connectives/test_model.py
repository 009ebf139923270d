import numpy as np
import pyarrow as pa
import pytest

from eti_core.connectives.crf import Settings
from eti_core.connectives.evaluation import predict_held_out
from eti_core.connectives.features import FEATURE_VERSION, feature_keys
from eti_core.connectives.model import ConnectiveModel, decode
from eti_core.corpora.pipe import Article
from eti_core.errors import EtiError
from etl.schemas import CONNECTIVES

CLAUSES = "Cells/NNS/1/nsubj grew/VBD/-1/ROOT and/CC/1/cc mice/NNS/4/nsubj died/VBD/1/conj"
NOUNS = "Rats/NNS/3/nsubj and/CC/0/cc mice/NNS/0/conj died/VBD/-1/ROOT"
FRONTED = "In/IN/3/prep contrast/NN/0/pobj rats/NNS/3/nsubj lived/VBD/-1/ROOT"
AND, IN_CONTRAST = ((11, 14),), ((0, 11),)


@pytest.fixture(scope="module")
def model(parsed):
    gold = [[AND], [], [IN_CONTRAST]]
    return ConnectiveModel.fit(parsed(*[CLAUSES, NOUNS, FRONTED] * 10), gold * 10, Settings())


def test_and_is_a_connective_between_clauses_but_not_between_nouns(model, parsed):
    found = model.predict(parsed(NOUNS, f"{FRONTED}\n{CLAUSES}"))
    assert [tuple(row.values()) for row in found.drop_columns("confidence").to_pylist()] == [
        (1, 0, 0, 0, 11, "In contrast", [{"start_char": 0, "end_char": 11}]),
        (1, 1, 1, 34, 37, "and", [{"start_char": 34, "end_char": 37}]),
    ]
    assert all(0.5 < confidence <= 1 for confidence in found["confidence"].to_pylist())


@pytest.mark.parametrize("documents", [(), (NOUNS,), (CLAUSES,)], ids=["no text", "no connective", "one"])
def test_columns_have_the_declared_types(model, parsed, documents):
    found = model.predict(parsed(*documents))
    assert len(found) == documents.count(CLAUSES)
    assert found.schema.types == [CONNECTIVES.schema.field(name).type for name in found.column_names]
    assert found["confidence"].type == pa.float32()


def test_features_do_not_depend_on_the_rest_of_the_batch(parsed):
    documents = [CLAUSES, NOUNS, "and/CC/-1/ROOT", FRONTED, CLAUSES]
    alone = np.hstack([feature_keys(parsed(document)) for document in documents])
    np.testing.assert_array_equal(feature_keys(parsed(*documents)), alone)


def test_features_change_only_with_their_version(parsed):
    """Stored models know features by these hashes."""
    keys = feature_keys(parsed(CLAUSES, NOUNS, FRONTED))
    assert (FEATURE_VERSION, int(keys.sum())) == (1, 2906799445520541801)


def test_a_connective_ends_where_another_or_a_sentence_begins():
    marginals = np.array(
        [
            [0.1, 0.9, 0.0],
            [0.3, 0.1, 0.6],
            [0.2, 0.7, 0.1],
            [0.4, 0.1, 0.5],  # A new sentence.
            [0.8, 0.0, 0.2],
            [0.5, 0.2, 0.3],
        ]
    )
    first, end, confidence = decode(marginals, previous=np.array([-1, 0, 1, -1, 3, 4]))
    assert list(zip(first, end, strict=True)) == [(0, 2), (2, 3), (3, 4), (5, 6)]
    assert confidence == pytest.approx([0.7, 0.8, 0.6, 0.5])


def test_a_corpus_without_connectives_is_refused(parsed):
    with pytest.raises(EtiError, match="no explicit connective"):
        ConnectiveModel.fit(parsed(NOUNS), [[]], Settings())


def test_a_held_out_article_teaches_its_model_nothing(parsed):
    parses = parsed(*[CLAUSES, FRONTED] * 10)
    gold = [frozenset([AND]), frozenset([IN_CONTRAST])] * 10
    articles = [Article("", "", connectives) for connectives in gold]

    def texts(fold):
        return [table["text"].to_pylist() for table in predict_held_out(parses, articles, fold, Settings())]

    assert texts([0, 1]) == [["and"], ["In contrast"]]
    assert texts(range(1, 20, 2)) == [[]] * 10
