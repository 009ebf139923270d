"""Train the model of pairs. The trees learn from opinions on abstracts that the advisers did not see."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from eti_core.claims.pairs.features import pair_inputs
from eti_core.claims.pairs.model import Advisers, PairModel
from eti_core.claims.pairs.reader import PairReader
from eti_core.claims.pairs.scheme import ACTS, INDUCES, NOVEL, RELATED, Question
from eti_core.claims.training.labels import SILENT, Labelled
from eti_core.claims.training.reader import teach
from eti_core.learning.arrays import Floats
from eti_core.learning.encoder_training import ReaderSettings
from eti_core.learning.network_training import Examples, NetworkSettings, fit
from eti_core.learning.ranker import Ranker, Ranking

FIRST_READING = ReaderSettings(
    token_width=48,
    hidden_width=64,
    state_width=96,
    pair_width=80,
    min_count=5,
    epochs=8,
    tokens_per_batch=800,
    learning_rate=0.004,
    dropout=0.22,
)
SECOND_READING = replace(FIRST_READING, epochs=5, learning_rate=0.0025)
OF_MENTIONS = NetworkSettings(max_features=50_000, min_count=6, epochs=6, feature_dropout=0.7)
OF_CONCEPTS = NetworkSettings(
    max_features=40_000, epochs=4, batch_size=256, learning_rate=0.003, weight_decay=0.3, feature_dropout=0.6
)
TREES = Ranking(trees=200, leaves=12, learning_rate=0.05, feature_fraction=0.12, min_examples=60, l2=20)
# The share of a corpus that an epoch of the second reading has, by the question that it answers.
SHARES = {RELATED: 1.0, INDUCES: 0.5, ACTS: 0.25}
INVENTED_SHARE = 0.3


@dataclass(frozen=True)
class PairSettings:
    first_reading: ReaderSettings = FIRST_READING
    second_reading: ReaderSettings = SECOND_READING
    of_mentions: NetworkSettings = OF_MENTIONS
    of_concepts: NetworkSettings = OF_CONCEPTS
    trees: Ranking = TREES
    folds: int = 3
    invented: int = 3000


def train_pairs(
    real: Sequence[Labelled],
    invented: Sequence[Labelled],
    settings: PairSettings,
    note: Callable[[str], None],
) -> PairModel:
    readers = _fit_readers(real, invented, settings, note)
    note("Training the networks and the trees…")
    mentions = Examples.joined([_mention_examples(part) for part in (*real, *invented)])
    of_mentions = fit(mentions, settings.of_mentions)
    # The invented sentences show the trees what to make of a text that is a single sentence.
    whole = [part for part in (*real, *invented) if not part.is_by_sentence]
    concepts = Examples.joined([_concept_examples(part) for part in whole])
    folds = []
    for fold, reader in enumerate(readers):
        seen = concepts.select(concepts.documents % len(readers) != fold)
        folds.append(Advisers(reader, of_mentions, fit(seen, settings.of_concepts)))
    table = np.vstack([_held_out_table(part, folds) for part in whole])
    trees = {
        name: _fit_trees(table, whole, question, settings.trees)
        for name, question in (("related", RELATED), ("induces", INDUCES), ("novel", NOVEL))
    }
    return PairModel(Advisers(_mean(readers), of_mentions, fit(concepts, settings.of_concepts)), trees)


def _fit_readers(
    real: Sequence[Labelled],
    invented: Sequence[Labelled],
    settings: PairSettings,
    note: Callable[[str], None],
) -> list[PairReader]:
    """One for each fold. All go on from a reader of the labelled sentences, which no fold holds out."""
    parts = [*real, *invented]
    lessons = [part.lesson() for part in parts]
    note("Training the reader on labelled sentences…")
    shares: list[float] = [*(part.is_by_sentence for part in real), *(INVENTED_SHARE for _ in invented)]
    start = teach(lessons, shares, settings.first_reading)
    shares[: len(real)] = (SHARES[part.questions[0]] for part in real)
    readers = []
    for fold in range(settings.folds):
        note(f"Training the reader on labelled abstracts, fold {fold + 1} of {settings.folds}…")
        of_fold = [
            share * (part.is_by_sentence | (lesson.groups % settings.folds != fold))
            for part, lesson, share in zip(parts, lessons, shares, strict=True)
        ]
        readers.append(teach(lessons, of_fold, replace(settings.second_reading, seed=fold), start).export())
    return readers


def _mean(readers: Sequence[PairReader]) -> PairReader:
    """Readers with a common start can be averaged weight by weight (Wortsman et al. 2022)."""
    return PairReader(
        {
            name: array if name.endswith(".keys") else np.mean([r.weights[name] for r in readers], axis=0)
            for name, array in readers[0].weights.items()
        }
    )


def _mention_examples(part: Labelled) -> Examples:
    pairs = part.concepts.pairs
    allowed = np.ones((len(pairs), len(ACTS.answers)), bool)
    groups = part.concept_groups[part.concepts.of_pairs]
    return Examples.of(pair_inputs(pairs), part.acts, groups, allowed).select(part.acts != SILENT)


def _concept_examples(part: Labelled) -> Examples:
    question, concepts = part.questions[0], part.concepts
    answers, allowed = part.of_concepts(question), np.zeros((len(concepts), INDUCES.columns.stop), bool)
    allowed[:, question.columns] = True
    inputs, classes = concepts.inputs(pair_inputs(concepts.pairs)), (answers > 0) * (question.start + answers)
    return Examples.of(inputs, classes, part.concept_groups, allowed).select(answers != SILENT)


def _held_out_table(part: Labelled, folds: Sequence[Advisers]) -> Floats:
    tables = np.stack([advisers.opinions(part.concepts, part.support).table for advisers in folds])
    return tables[part.concept_groups % len(folds), np.arange(len(part.concepts))]


def _fit_trees(table: Floats, parts: Sequence[Labelled], question: Question, settings: Ranking) -> Ranker:
    answers = np.concatenate([part.of_concepts(question) for part in parts])
    judged = answers != SILENT
    rows, right = table[judged, None], answers[judged, None] > 0
    # With no labels, as where no corpus marks novelty, the answer is always no.
    if not judged.any():
        rows, right = table[:, None], np.zeros((len(table), 1), bool)
    return Ranker.fit(list(rows), list(right), settings)
