"""Train the trigger model on parsed text with gold entities and triggers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.linear_model import LogisticRegression

from eti_core.errors import EtiError
from eti_core.parses import Parses
from eti_core.progress import progress
from eti_core.triggers.examples import TOO_SMALL, Examples, learnable
from eti_core.triggers.kernels import Vectors
from eti_core.triggers.mkl import SimpleMKL, Solution, Vector
from eti_core.triggers.model import Decision, TriggerModel


@dataclass(frozen=True)
class TriggerSettings:
    kernels: tuple[str, ...] = ("context", "embedding")
    mkl: SimpleMKL = SimpleMKL(c=4.0, positive_weight=3.0)  # noqa: RUF009 (it is frozen)
    learn_kernel_weights: bool = True
    folds: int = 4


PAPER = TriggerSettings(kernels=("context", "embedding"), mkl=SimpleMKL(c=4.0, positive_weight=3.0))


def train_triggers(
    parses: Parses, triggers: pa.Table, vectors: Vectors, settings: TriggerSettings
) -> tuple[TriggerModel, Solution]:
    examples = Examples.of(parses, triggers, vectors, settings.kernels)
    solution = _fit(examples, settings)
    decision = _decide(_held_out_scores(examples, solution.kernel_weights, settings), examples)
    return _assemble(examples, settings.kernels, solution, decision, vectors), solution


def cross_validate(
    parses: Parses, triggers: pa.Table, vectors: Vectors, settings: TriggerSettings
) -> pa.Table:
    """Each document's triggers, by SVMs that did not see it. The folds share β and the threshold."""
    examples = Examples.of(parses, triggers, vectors, settings.kernels)
    scores = _held_out_scores(examples, _fit(examples, settings).kernel_weights, settings)
    return _decide(scores, examples).triggers(parses, examples.lexicon, examples.tokens, scores)


def held_out_triggers(
    model: TriggerModel, parses: Parses, triggers: pa.Table, views: Sequence[Parses]
) -> list[pa.Table]:
    """The triggers of each view of the documents, by models like `model` that did not see the document."""
    kernels, beta = tuple(model.kernel_weights), np.array(list(model.kernel_weights.values()))
    settings = PAPER if kernels == PAPER.kernels else TriggerSettings(kernels)
    documents = np.unique(parses.pmids)
    found: list[list[pa.Table]] = [[] for _ in views]
    for fold in progress(np.unique(documents % settings.folds), "Finding triggers out of fold"):
        held_out, others = (documents[(documents % settings.folds == fold) == side] for side in (True, False))
        of_others = triggers.filter(pc.field("pmid").isin(others))
        examples = Examples.of(parses.select(others), of_others, model.vectors, kernels)
        solution = settings.mkl.solve(examples.rows(examples.usable), examples.targets[examples.usable], beta)
        of_fold = _assemble(examples, kernels, solution, model.decision, model.vectors)
        for tables, view in zip(found, views, strict=True):
            tables.append(of_fold.predict(view.select(held_out)))
    order = [("pmid", "ascending"), ("trigger_id", "ascending")]
    return [pa.concat_tables(tables).sort_by(order) for tables in found]


def _fit(examples: Examples, settings: TriggerSettings) -> Solution:
    blocks, targets = examples.rows(examples.usable), examples.targets[examples.usable]
    if settings.learn_kernel_weights:
        return settings.mkl.fit(blocks, targets)
    return settings.mkl.solve(blocks, targets, np.full(len(blocks), 1 / len(blocks)))


def _held_out_scores(examples: Examples, kernel_weights: Vector, settings: TriggerSettings) -> Vector:
    """Each example's scores from SVMs that did not see its document."""
    scores = np.full(examples.targets.shape, -1.0)
    for fold in progress(range(settings.folds), "Calibrating"):
        held_out = examples.documents % settings.folds == fold
        others = ~held_out & examples.usable
        seen = learnable(examples.targets[others])
        if held_out.any() and seen.any():
            solution = settings.mkl.solve(
                examples.rows(others), examples.targets[others][:, seen], kernel_weights
            )
            scores[np.ix_(held_out, seen)] = solution.scores(examples.rows(held_out))
    return scores


def _decide(scores: Vector, examples: Examples) -> Decision:
    """The threshold with the best F on held-out scores, and the chance that a word so scored is right."""
    targets = examples.targets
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


def _assemble(
    examples: Examples, kernels: Sequence[str], solution: Solution, decision: Decision, vectors: Vectors
) -> TriggerModel:
    weights: dict[str, np.ndarray] = {"bias": solution.bias.astype(np.float32)}
    for name, matrix in zip(kernels, solution.weights, strict=True):
        weights[name] = matrix.astype(np.float32)
        if name in examples.hashes:
            used = matrix.astype(np.float16).any(axis=1)
            weights[name] = matrix[used].astype(np.float16)
            weights[f"{name}.features"] = examples.hashes[name][used]
    kernel_weights = dict(zip(kernels, solution.kernel_weights.tolist(), strict=True))
    return TriggerModel(examples.lexicon, decision, vectors, kernel_weights, weights)
