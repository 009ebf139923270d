"""LDA topic distributions of words, in place of embeddings (section 3.2.5)."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from eti_core.embeddings.vectors import Embeddings
from eti_core.embeddings.vocabulary import PLACEHOLDERS, normalize
from eti_core.errors import EtiError
from eti_core.reproduction.steps import Steps
from eti_core.reproduction.triggers.medline import Medline

TOPICS_FILE = "topics.npz"
HELD_OUT_SHARE = 0.1


@dataclass(frozen=True)
class TopicSettings:
    abstracts: int
    min_documents: int = 5
    passes: int = 2
    documents_per_step: int = 256
    seed: int = 0


@dataclass(frozen=True)
class Topics:
    identity: str
    perplexity: float
    # P(topic | stem), and zeros for a word outside the model.
    vectors: Embeddings


def fit_topics(medline: Medline, count: int, settings: TopicSettings, steps: Steps) -> Topics:
    folder = steps.folder(
        f"Fitting {count} topics",
        [medline.identity, settings],
        lambda draft: _fit(medline, count, settings, draft / TOPICS_FILE),
    )
    with np.load(folder / TOPICS_FILE) as stored:
        entries = [*PLACEHOLDERS, *(medline.entries[stem] for stem in stored["stems"])]
        vectors = np.pad(stored["vectors"], ((len(PLACEHOLDERS), 0), (0, 0)))
        return Topics(folder.name, float(stored["perplexity"]), Embeddings(entries, vectors))


def _fit(medline: Medline, count: int, settings: TopicSettings, path: Path) -> None:
    random = np.random.default_rng(settings.seed)
    documents = medline.tokens.documents()
    sample = [documents[number] for number in random.permutation(len(documents))[: settings.abstracts]]
    owners = np.repeat(np.arange(len(sample)), [len(document) for document in sample])
    cells = np.ones(len(owners), np.int64), (owners, np.concatenate(sample))
    counts = sparse.csr_array(cells, shape=(len(sample), len(medline.entries)))
    cut = round(HELD_OUT_SHARE * len(sample))
    held_out, training = counts[:cut], counts[cut:]

    is_content = ~np.isin(medline.entries, [*PLACEHOLDERS, *map(normalize, ENGLISH_STOP_WORDS)])
    stems = np.flatnonzero(is_content & ((training > 0).sum(axis=0) >= settings.min_documents))
    held_out, training = held_out[:, stems], training[:, stems]
    if not held_out.nnz:
        raise EtiError(f"{len(sample):,} abstracts are too few to fit topics on: give more of them")
    lda = LatentDirichletAllocation(
        count,
        learning_method="online",
        max_iter=settings.passes,
        batch_size=settings.documents_per_step,
        random_state=settings.seed,
    ).fit(training.astype(np.float64))
    vectors = (lda.components_ / lda.components_.sum(axis=0)).T.astype(np.float32)
    np.savez_compressed(path, stems=stems, vectors=vectors, perplexity=perplexity(lda, held_out, random))


def perplexity(
    lda: LatentDirichletAllocation, counts: sparse.csr_array, random: np.random.Generator
) -> float:
    """Of half of each document's tokens, under the topic shares that the other half suggests.

    scikit-learn's own figure charges the held-out documents with the prior of every topic, so it rises
    with their number whatever the fit.
    """
    seen = counts.copy()
    seen.data = random.binomial(counts.data, 0.5)
    unseen = (counts - seen).tocoo()
    shares = lda.transform(seen.astype(np.float64))
    words: NDArray = (lda.components_ / lda.components_.sum(axis=1, keepdims=True)).T
    chances = np.einsum("ij,ij->i", shares[unseen.row], words[unseen.col])
    return float(np.exp(-(unseen.data @ np.log(chances)) / max(unseen.data.sum(), 1)))
