import numpy as np
import pycrfsuite

from eti_core.connectives.crf import Crf, Settings


def test_marginals_are_crfsuites_own(tmp_path):
    random = np.random.default_rng(0)

    def sentence(length, values):
        return (random.integers(values, size=(3, length)) + np.c_[[0, 100, 200]]).astype(np.uint64) + 2**63

    trainer = pycrfsuite.Trainer(verbose=False)
    for _ in range(60):
        keys = sentence(8, values=6)
        labels = (keys[0] + np.roll(keys[1], 1) // 4) % 3
        trainer.append(keys.T.astype(str).tolist(), labels.astype(str).tolist())
    trainer.train(str(tmp_path / "model"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(tmp_path / "model"))

    lengths = [4, 1, 300, 2, 4]
    sentences = [sentence(length, values=9) for length in lengths]  # Some features are new.
    expected = []
    for keys in sentences:
        tagger.set(keys.T.astype(str).tolist())
        expected += [[tagger.marginal(label, token) for label in "012"] for token in range(keys.shape[1])]

    Crf.from_crfsuite(tagger, labels=3).save(tmp_path / "crf")
    found = Crf.load(tmp_path / "crf").marginals(np.hstack(sentences), np.cumsum([0, *lengths]))
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_a_label_that_was_never_seen_is_learnt_to_be_unlikely():
    keys, gold = np.array([[7, 8] * 200], np.uint64), np.array([0, 1] * 200)
    crf = Crf.fit(keys, gold, np.arange(0, 401, 2), 3, Settings())
    marginals = crf.marginals(np.array([[7, 8]], np.uint64), np.array([0, 2]))
    assert marginals[:, 2].max() < 0.02


def test_a_rare_feature_is_kept_only_if_it_marks_a_connective():
    keys, gold = np.array([[7] * 5 + [8] * 4 + [9]], np.uint64), np.array([0] * 9 + [1])
    crf = Crf.fit(keys, gold, np.arange(11), 2, Settings(l1=0, min_background_count=5))
    assert crf.keys.tolist() == [7, 9]
