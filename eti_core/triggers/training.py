"""Train the trigger model on parsed text with gold entities and triggers."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from eti_core.embeddings.vectors import Embeddings
from eti_core.errors import EtiError
from eti_core.parses import Indices, Parses
from eti_core.progress import progress
from eti_core.triggers.features import context_features
from eti_core.triggers.mkl import SimpleMKL, Solution
from eti_core.triggers.model import (
    Decision,
    Lexicon,
    TriggerModel,
    column_index,
    embedding_features,
    hyphenated_before,
    known_columns,
)

TOO_SMALL = "the corpus is too small to train a trigger model: each type needs triggers in several documents"


@dataclass(frozen=True)
class TriggerSettings:
    mkl: SimpleMKL = SimpleMKL(c=4.0, positive_weight=3.0)  # noqa: RUF009 (it is frozen)
    min_examples: int = 3
    min_feature_count: int = 2
    folds: int = 4


@dataclass(frozen=True)
class Examples:
    """The candidate words of a corpus, with a block of features for each kernel."""

    lexicon: Lexicon
    features: NDArray[np.int32]
    blocks: list[sparse.csr_array]
    targets: NDArray[np.bool_]
    documents: Indices

    @classmethod
    def of(
        cls, parses: Parses, triggers: pa.Table, embeddings: Embeddings, settings: TriggerSettings
    ) -> "Examples":
        """A trigger of one word, hyphenated or not, labels its last token. Phrases are left out."""
        first, end = parses.locate_rows(triggers)
        is_word = np.array([len(text.split()) == 1 for text in parses.texts(first, end)], bool)
        in_phrase = np.zeros(len(parses.words), bool)
        for start, stop in zip(first[~is_word], end[~is_word], strict=True):
            in_phrase[start:stop] = True
        first, last, kinds = first[is_word], end[is_word] - 1, np.array(triggers["type"].to_pylist())[is_word]
        in_phrase[last] = False

        lexicon = _read_lexicon(parses, first, last, kinds, settings.min_examples)
        candidates = lexicon.candidates(parses)
        candidates = candidates[~in_phrase[candidates]]
        targets = np.column_stack([np.isin(candidates, last[kinds == kind]) for kind in lexicon.types])

        if not (targets.any(axis=0) & ~targets.all(axis=0)).all():
            raise EtiError(TOO_SMALL)

        context = context_features(parses, candidates, _triggers_elsewhere(parses, last))
        features = np.flatnonzero(np.bincount(context.col) >= settings.min_feature_count).astype(np.int32)
        blocks = [
            known_columns(context, column_index(features)),
            embedding_features(parses, candidates, embeddings),
        ]
        return cls(
            lexicon,
            features,
            [sparse.csr_array(block) for block in blocks],
            targets,
            parses.pmids[candidates],
        )


def train_triggers(
    parses: Parses, triggers: pa.Table, embeddings: Embeddings, settings: TriggerSettings
) -> tuple[TriggerModel, Solution]:
    examples = Examples.of(parses, triggers, embeddings, settings)
    solution = settings.mkl.fit(examples.blocks, examples.targets)
    decision = _decide(held_out_scores(examples, solution.kernel_weights, settings), examples.targets)

    context, embedding = solution.weights
    used = context.astype(np.float16).any(axis=1)
    weights = {
        "features": examples.features[used],
        "context": context[used].astype(np.float16),
        "embedding": embedding.astype(np.float32),
        "bias": solution.bias.astype(np.float32),
    }
    return TriggerModel(examples.lexicon, decision, embeddings, weights), solution


def held_out_scores(
    examples: Examples, kernel_weights: NDArray[np.float64], settings: TriggerSettings
) -> NDArray[np.float64]:
    """Each example's scores from SVMs that did not see its document."""
    scores = np.full(examples.targets.shape, -1.0)
    for fold in progress(range(settings.folds), "Calibrating"):
        held_out = examples.documents % settings.folds == fold
        seen = examples.targets[~held_out].any(axis=0) & ~examples.targets[~held_out].all(axis=0)
        if held_out.any() and seen.any():
            blocks = [block[~held_out] for block in examples.blocks]
            solution = settings.mkl.solve(blocks, examples.targets[~held_out][:, seen], kernel_weights)
            scores[np.ix_(held_out, seen)] = solution.scores([block[held_out] for block in examples.blocks])
    return scores


def _decide(scores: NDArray[np.float64], targets: NDArray[np.bool_]) -> Decision:
    """The threshold with the best F on held-out scores, and the chance that a word so scored is right."""
    order = np.argsort(-scores.max(axis=1), kind="stable")
    best, right = scores.max(axis=1)[order], targets[order, scores.argmax(axis=1)[order]]
    f_scores = 2 * np.cumsum(right) / (np.arange(1, len(right) + 1) + targets.sum())
    # The many hopeless words would decide the curve, and no prediction lies among them.
    likely = slice(4 * targets.sum())
    if len(set(right[likely])) < 2:
        raise EtiError(TOO_SMALL)
    platt = LogisticRegression(C=100).fit(best[likely, None], right[likely])
    threshold = best[f_scores.argmax() :][:2].mean()
    return Decision(float(threshold), float(platt.coef_[0, 0]), float(platt.intercept_[0]))


def _read_lexicon(
    parses: Parses, first: Indices, last: Indices, kinds: NDArray[np.str_], min_examples: int
) -> Lexicon:
    types = sorted(kind for kind, count in Counter(kinds.tolist()).items() if count >= min_examples)
    if not types:
        raise EtiError(f"the corpus has no type with {min_examples} triggers: does it have .a2 files?")
    tags, lemmas, words = (
        np.array(column.tolist()) for column in (parses.tags, parses.lemmas, parses.words.map(str.lower))
    )
    prefix, hyphenated = hyphenated_before(parses, last)
    votes: Counter[str] = Counter()
    for word, included in zip(words[prefix[hyphenated]].tolist(), (first <= prefix)[hyphenated], strict=True):
        votes[word] += 1 if included else -1
    return Lexicon(
        types=types,
        tags=sorted(tag for tag, count in Counter(tags[last].tolist()).items() if count >= min_examples),
        dictionary=sorted(set(lemmas[last].tolist())),
        prefixes=sorted(word for word, balance in votes.items() if balance > 0),
    )


def _triggers_elsewhere(parses: Parses, triggers: Indices) -> NDArray[np.bool_]:
    """Whether each token's lemma is a trigger in another document.

    With its own document's triggers in the dictionary, every training trigger would be a known word,
    and the model would learn never to find a new one.
    """
    lemmas, count = parses.lemmas.codes, len(parses.lemmas.values)
    earliest, latest = np.full(count, np.iinfo(np.int64).max), np.full(count, -1)
    np.minimum.at(earliest, lemmas[triggers], parses.pmids[triggers])
    np.maximum.at(latest, lemmas[triggers], parses.pmids[triggers])
    return (earliest[lemmas] < parses.pmids) | (latest[lemmas] > parses.pmids)
