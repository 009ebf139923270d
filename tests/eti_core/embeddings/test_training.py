from dataclasses import replace
from itertools import islice
from math import log

import numpy as np
import pytest
import torch

from eti_core.embeddings.network import Network
from eti_core.embeddings.settings import Negatives, Settings
from eti_core.embeddings.token_ids import INDEX, Corpus, Shard, format_index, shard_name
from eti_core.embeddings.training import Sampler, Training
from eti_core.errors import EtiError

SMALL = Settings(dimensions=8, hidden_units=12, window=3, subsampling=1, epochs=2, documents_per_step=4)


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)


def write_corpus(folder, shards, words):
    folder.mkdir(exist_ok=True)
    for number, documents in enumerate(shards):
        ids = np.array([word for document in documents for word in document])
        (folder / shard_name(number)).write_bytes(Shard(ids, np.array(list(map(len, documents)))).to_bytes())
    (folder / INDEX).write_bytes(format_index([f"w{number}" for number in range(words)], len(shards)))
    return Corpus.scan(folder)


def batches(corpus, settings):
    shard, random = Shard.read(corpus.shards[0]), np.random.default_rng(0)
    return list(Sampler(corpus, settings).batches(shard, random, torch.device("cpu")))


@pytest.fixture
def corpus(tmp_path):
    """Words come in six classes of three, and the classes follow each other in a fixed order."""
    random = np.random.default_rng(0)
    shards = [[np.arange(30) % 6 * 3 + random.integers(3, size=30) for _ in range(40)] for _ in range(2)]
    return write_corpus(tmp_path / "ids", shards, words=18)


def test_a_scan_counts_tokens_and_documents(tmp_path):
    corpus = write_corpus(tmp_path, [[[0, 0, 1], [0]], [], [[0, 2, 2]]], words=4)
    assert corpus.counts.tolist() == [4, 1, 2, 0]
    assert corpus.idf[:3] == pytest.approx([log(4 / 3), log(4), log(4)])


def test_the_loss_is_that_of_the_papers_equations(tmp_path):
    documents = [[0, 1, 2, 3, 1], [4, 1, 0], [2, 2, 5, 0]]
    corpus = write_corpus(tmp_path, [documents], words=6)
    network = Network(6, SMALL, torch.Generator().manual_seed(1))
    [batch] = batches(corpus, SMALL)
    p = {name: value.numpy() for name, value in network.state_dict().items()}
    x, ids = p["vectors"], batch.ids.numpy()
    local, topical = slice(0, 12), slice(12, 24)

    def layer(inputs, from_context, units):
        matrix = np.vstack([from_context, p["from_word"][:, units]])
        return p["output"][units] @ np.tanh(np.concatenate(inputs) @ matrix + p["bias"][units])

    def score(last, word):
        document = ids[batch.documents == batch.documents[last]]
        mean = np.average(x[document], axis=0, weights=corpus.idf[document])
        window = [x[ids[last - 2]], x[ids[last - 1]], x[word]]
        return layer(window, p["from_context"], local) + layer([mean, x[word]], p["from_document"], topical)

    losses = [
        max(0, 1 - score(last, ids[last]) + score(last, wrong)) if wrong != ids[last] else 0
        for group, wrong_ids in zip(batch.last_tokens.tolist(), batch.wrong_ids.tolist(), strict=True)
        for last in group
        for wrong in wrong_ids
    ]
    assert network(batch).item() == pytest.approx(np.mean(losses), rel=1e-5)


def test_every_window_is_used_and_none_crosses_documents(tmp_path):
    corpus = write_corpus(tmp_path, [[[0, 1, 2, 3], [4, 5], [6, 7, 8]]], words=9)
    [batch] = batches(corpus, SMALL)
    windows = {tuple(batch.ids[last - 2 : last + 1].tolist()) for last in batch.last_tokens.ravel()}
    assert windows == {(0, 1, 2), (1, 2, 3), (6, 7, 8)}


@pytest.mark.parametrize(("negatives", "share"), [(Negatives.UNIFORM, 1 / 2), (Negatives.FREQUENCY, 8 / 9)])
def test_negatives_follow_the_chosen_distribution(tmp_path, negatives, share):
    corpus = write_corpus(tmp_path, [[[0] * 16 + [1]]], words=2)
    [batch] = batches(corpus, replace(SMALL, negatives=negatives, negatives_per_window=5000))
    assert (batch.wrong_ids == 0).float().mean().item() == pytest.approx(share, abs=0.02)


def test_words_used_alike_get_similar_vectors(corpus, tmp_path):
    training = Training(corpus, replace(SMALL, epochs=5), tmp_path)
    losses = list(training.run())

    units = training.vectors / np.linalg.norm(training.vectors, axis=1, keepdims=True)
    words, others = np.triu_indices(18, k=1)
    similarities, alike = (units @ units.T)[words, others], words // 3 == others // 3
    assert similarities[alike].mean() > similarities[~alike].mean() + 0.4
    assert losses[-1] < losses[0] / 2


def test_a_resumed_run_equals_an_unbroken_one(corpus, tmp_path):
    unbroken = Training(corpus, SMALL, tmp_path / "unbroken")
    losses = list(unbroken.run())

    list(islice(Training(corpus, SMALL, tmp_path / "broken").run(), 1))
    resumed = Training(corpus, SMALL, tmp_path / "broken")

    assert list(resumed.run()) == losses[1:]
    np.testing.assert_array_equal(resumed.vectors, unbroken.vectors)


def test_another_corpus_or_setting_starts_afresh(corpus, tmp_path):
    list(Training(corpus, SMALL, tmp_path).run())
    other = write_corpus(tmp_path / "other", [[[0, 1, 2]], [[3, 4, 5]]], words=18)

    assert Training(corpus, SMALL, tmp_path).rounds_done == 4
    assert Training(other, SMALL, tmp_path).rounds_done == 0
    assert Training(corpus, replace(SMALL, negatives=Negatives.UNIFORM), tmp_path).rounds_done == 0


def test_a_corpus_without_a_window_is_refused(tmp_path):
    with pytest.raises(EtiError, match="nothing to train on"):
        Training(write_corpus(tmp_path, [[[0, 1], [1]]], words=2), SMALL, tmp_path)


def test_a_damaged_checkpoint_is_named(corpus, tmp_path):
    Training(corpus, SMALL, tmp_path).checkpoint.write_bytes(b"cut short")
    with pytest.raises(EtiError, match=r"checkpoint-.* is damaged"):
        Training(corpus, SMALL, tmp_path)


@pytest.mark.parametrize("name", [INDEX, shard_name(1)])
@pytest.mark.parametrize("kept", [None, 0, 40])
def test_a_partly_copied_folder_is_refused(corpus, name, kept):
    path = corpus.shards[0].with_name(name)
    path.unlink() if kept is None else path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(EtiError, match=f"{name} is missing or damaged"):
        Corpus.scan(path.parent)
