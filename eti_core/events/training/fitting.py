"""Train the event model. Each stage learns from what the stage before predicts for unseen documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from eti_core.corpora.event_lines import MODIFICATIONS
from eti_core.events.assembly import assemble
from eti_core.events.candidates import Edges
from eti_core.events.context import Context
from eti_core.events.decision import Decision
from eti_core.events.frame_features import frame_inputs
from eti_core.events.frames import Frames
from eti_core.events.mentions import Mentions
from eti_core.events.model import EventModel, vectors_of
from eti_core.events.modifications import modification_inputs
from eti_core.events.pairs import Pairs
from eti_core.events.reader import Opinion, Page, Reader
from eti_core.events.training.calibration import Outcome, best_threshold, decide, real_corpora
from eti_core.events.training.corpus import TrainingCorpus
from eti_core.events.training.evaluation import event_scores
from eti_core.events.training.gold import Labels, gold_candidates, gold_mentions
from eti_core.events.training.held_out import View
from eti_core.events.training.judging import Judge
from eti_core.events.training.mixture import OWN, VARIED
from eti_core.events.training.reader import Lesson, ReaderSettings, fit_reader
from eti_core.events.triggers.model import TriggerModel
from eti_core.learning.arrays import Floats, Mask
from eti_core.learning.network import Network, probability
from eti_core.learning.network_training import Examples, NetworkSettings, fit
from eti_core.learning.progress import progress
from eti_core.learning.scores import Counts, Scores
from eti_core.learning.vectors import Vectors

EDGES = NetworkSettings(feature_dropout=0.6, weight_decay=0.3, learning_rate=0.003)
READER = ReaderSettings(epochs=9, dropout=0.35, weight_decay=0.2)
# An epoch of the reader has this share of the varied sentences, which are easy.
VARIED_SHARE = 0.4
FRAMES = NetworkSettings(max_features=10_000, min_count=10, epochs=2, batch_size=256, feature_dropout=0.6)
FLAGS = NetworkSettings(width=16, min_count=2, epochs=10, batch_size=128)
VIEWS = ("gold entities", "predicted entities")


@dataclass(frozen=True)
class EventSettings:
    edges: NetworkSettings = EDGES
    reader: ReaderSettings = READER
    frames: NetworkSettings = FRAMES
    modifications: NetworkSettings = FLAGS
    folds: int = 4


def train_events(
    corpus: TrainingCorpus, views: Sequence[View], triggers: TriggerModel, settings: EventSettings
) -> tuple[EventModel, dict[str, object]]:
    """The first view has the gold entities. Also returns the scores by cross-validation."""
    grammar, vectors = corpus.grammar, vectors_of(triggers)
    pairs = [Pairs(Context(Mentions.of(*view), vectors), grammar) for view in views]
    judges = [Judge(corpus, Labels.of(of_view.mentions, corpus.texts, grammar.roles)) for of_view in pairs]
    networks = {}

    edges = [edge_examples(corpus, *view) for view in zip(pairs, judges, strict=True)]
    networks["edges"], scores = fit_by_folds(edges, settings.edges, settings.folds)
    lessons = [lesson_of(corpus, *view, vectors, len(views)) for view in zip(pairs, judges, strict=True)]
    reader, opinions = read_by_folds(lessons, settings.reader, settings.folds)
    frames = [Frames.of(p, grammar, s, o) for p, s, o in zip(pairs, scores, opinions, strict=True)]

    examples = [frame_examples(corpus, *view) for view in zip(frames, judges, strict=True)]
    networks["frames"], scores = fit_by_folds(examples, settings.frames, settings.folds)
    outcomes = [
        Outcome(corpus, judge, of_view, assemble(of_view, probability(scored)))
        for judge, of_view, scored in zip(judges, frames, scores, strict=True)
    ]
    decision = decide(corpus, outcomes)
    report: dict[str, object] = {
        view if name == OWN else f"{name}, {view}": outcome.scores(decision, name)
        for name in real_corpora(corpus)
        for view, outcome in zip(VIEWS, outcomes, strict=False)
    }
    gold = Context(gold_mentions(views[0][0], corpus.texts), vectors)
    report |= _fit_flags(corpus, gold, settings, networks, decision)
    return EventModel(grammar, decision, networks, triggers, reader), report


def _fit_flags(
    corpus: TrainingCorpus,
    gold: Context,
    settings: EventSettings,
    networks: dict[str, Network],
    decision: Decision,
) -> dict[str, Scores]:
    """Add a network and a threshold for negation, and for speculation, if the corpus marks it."""
    events, flags = gold_candidates(gold.mentions, corpus.texts, corpus.grammar.roles)
    edges = Edges.of(events)
    inputs, documents = modification_inputs(gold, edges), gold.mentions.pmids[edges.triggers]
    own, report = np.isin(documents, corpus.mixture.numbers(OWN)), {}
    for name, marked in zip(MODIFICATIONS, flags.T, strict=True):
        if marked[own].any():
            examples = Examples.of(inputs, marked, corpus.mixture.groups[documents])
            part = examples, np.ones(len(marked), bool)
            networks[name], [scored] = fit_by_folds([part], settings.modifications, settings.folds)
            chances = probability(scored)[own]
            decision.modifications[name] = threshold = best_threshold(chances, marked[own], marked[own].sum())
            report[name.lower()] = event_scores(Counts.of_marks(marked[own], chances >= threshold))
    return report


def edge_examples(corpus: TrainingCorpus, pairs: Pairs, judge: Judge) -> tuple[Examples, Mask]:
    """A role that a text cannot judge is no choice in it."""
    groups, allowed = (
        corpus.mixture.groups[pairs.mentions.pmids[pairs.triggers]],
        pairs.allowed & judge.edges(pairs),
    )
    return Examples.of(pairs.inputs(), judge.labels.of_pairs(pairs), groups, allowed), allowed.any(axis=1)


def lesson_of(corpus: TrainingCorpus, pairs: Pairs, judge: Judge, vectors: Vectors, views: int) -> Lesson:
    """An epoch has each sentence in one of the views."""
    page, is_judged = Page.of(pairs, vectors), judge.as_filler[pairs.portion]
    documents = pairs.mentions.pmids[pairs.portion[page.trigger_bounds[:-1]]]
    shares = np.where(np.isin(documents, corpus.mixture.numbers(VARIED)), VARIED_SHARE, 1) / views
    shares *= np.diff(np.append(0, is_judged.cumsum())[page.trigger_bounds]) > 0
    allowed = np.pad(pairs.allowed & judge.edges(pairs), ((0, 0), (1, 0)), constant_values=True)
    has_event = np.isin(pairs.portion, [trigger for trigger, _ in judge.labels.frames])
    return Lesson(
        page,
        judge.labels.of_pairs(pairs),
        allowed,
        has_event,
        is_judged,
        shares,
        corpus.mixture.groups[documents],
    )


def read_by_folds(
    lessons: Sequence[Lesson], settings: ReaderSettings, folds: int
) -> tuple[Reader, list[Opinion]]:
    """A reader of all the lessons, and the opinions on each of readers that did not see the document."""
    opinions = [
        Opinion(np.zeros(of.allowed.shape, np.float32), np.zeros(len(of.has_event), np.float32))
        for of in lessons
    ]
    for fold in progress(range(folds), "Training the reader"):
        reader = fit_reader(
            [replace(of, shares=of.shares * (of.groups % folds != fold)) for of in lessons], settings
        )
        for lesson, kept in zip(lessons, opinions, strict=True):
            bounds = lesson.page.pair_bounds, lesson.page.trigger_bounds
            for all_folds, this_fold, of_sentences in zip(
                kept, reader.read(lesson.page), bounds, strict=True
            ):
                held_out = np.repeat(lesson.groups % folds == fold, np.diff(of_sentences))
                all_folds[held_out] = this_fold[held_out]
    return fit_reader(lessons, settings), opinions


def frame_examples(corpus: TrainingCorpus, frames: Frames, judge: Judge) -> tuple[Examples, Mask]:
    groups = corpus.mixture.groups[frames.mentions.pmids[frames.triggers]]
    return Examples.of(frame_inputs(frames), judge.labels.of_frames(frames), groups), judge.frames(frames)


def fit_by_folds(
    parts: Sequence[tuple[Examples, Mask]], settings: NetworkSettings, folds: int
) -> tuple[Network, list[Floats]]:
    """A network for the marked examples, and each part's scores from networks that held its text out."""
    examples, usable = (
        Examples.joined([part for part, _ in parts]),
        np.concatenate([marks for _, marks in parts]),
    )
    scores = np.zeros(examples.allowed.shape, np.float32)
    for fold in progress(range(folds), "Training events"):
        held_out = examples.documents % folds == fold
        network = fit(examples.select(usable & ~held_out), settings)
        scores[held_out] = network.scores(examples.select(held_out).inputs)
    cuts = np.cumsum([len(marks) for _, marks in parts])[:-1]
    return fit(examples.select(usable), settings), np.split(scores, cuts)
