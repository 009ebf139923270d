"""Boosted trees that choose one of several candidates, or none, by a softmax in which none scores 0."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np

from eti_core.learning.arrays import Doubles, Floats, Indices, Mask
from eti_core.learning.boosted_trees import Trees
from eti_core.learning.boosting import Boosting, boost
from eti_core.learning.weights import read_weights, write_weights

_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Ranking(Boosting):
    trees: int = 250
    leaves: int = 31
    depth: int = 8
    learning_rate: float = 0.07
    feature_fraction: float = 0.4
    min_examples: int = 20
    l2: float = 5
    bins: int = 31


@dataclass(frozen=True)
class Ranker:
    """`Trees` ask whether an example has a key, so each template is one column's test against a threshold."""

    trees: Trees
    columns: Indices
    thresholds: Doubles

    @classmethod
    def fit(cls, groups: Sequence[Floats], right: Sequence[Mask], settings: Ranking) -> Self:
        """Any of a group's rows may be right, or none."""
        # A row with no evidence is wrong. It also gives LightGBM, which needs one, a column that varies.
        groups, right = [*groups, np.zeros_like(groups[0][:1])], [*right, np.zeros(1, bool)]
        gold, owners = np.concatenate(right), _owners(groups)

        def objective(scores: Doubles, _: object) -> tuple[Doubles, Doubles]:
            chances = _softmax(scores, owners)
            wanted = chances * gold / np.bincount(owners, chances * gold)[owners].clip(1e-300)
            return chances - wanted, chances * (1 - chances)

        trees = boost(
            np.concatenate(groups),
            gold,
            settings,
            objective,
            min_data_in_leaf=min(settings.min_examples, 1 + len(gold) // 100),
            min_data_in_bin=1,
            max_bin=settings.bins,
            feature_pre_filter=False,
        )
        tests = {(0, 0.0): 0}
        for node in (node for tree in trees for node in _splits(tree["tree_structure"])):
            node["split_feature"] = tests.setdefault((node["split_feature"], node["threshold"]), len(tests))
        columns, thresholds = map(np.array, zip(*tests, strict=True))
        return cls(
            Trees.from_lightgbm(trees, np.ones(len(tests), np.uint64), np.arange(len(tests))),
            columns,
            thresholds,
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = read_weights(path)
        columns, thresholds = arrays.pop("columns"), arrays.pop("thresholds")
        return cls(Trees(**arrays), columns, thresholds)

    def save(self, path: Path) -> None:
        write_weights(path, asdict(self.trees) | {"columns": self.columns, "thresholds": self.thresholds})

    def probabilities(self, groups: Sequence[Floats]) -> list[Doubles]:
        if not groups:
            return []
        rows = np.concatenate(groups)
        scores = [
            self.trees.given(self._answers(part))
            for part in np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
        ]
        chances = _softmax(np.concatenate(scores), _owners(groups))
        return [chances[start:stop] for start, stop in pairwise(accumulate(map(len, groups), initial=0))]

    def _answers(self, rows: Floats) -> Mask:
        """The trees' questions × rows."""
        answers, columns = (
            np.empty((len(self.trees.questions), len(rows)), bool),
            rows.T.astype(float, order="C"),
        )
        for column, questions, thresholds in self._questions:
            answers[questions] = columns[column] > thresholds
        return answers

    @cached_property
    def _questions(self) -> list[tuple[int, Indices, Doubles]]:
        """Each column, with the questions on it and their thresholds."""
        tests = self.trees.templates[self.trees.questions]
        asked = {c: np.flatnonzero(self.columns[tests] == c) for c in set(self.columns[tests].tolist())}
        return [(column, own, self.thresholds[tests[own], None]) for column, own in asked.items()]


def _owners(groups: Sequence[Floats]) -> Indices:
    return np.repeat(np.arange(len(groups)), list(map(len, groups)))


def _softmax(scores: Doubles, owners: Indices) -> Doubles:
    odds = np.exp(scores.clip(-30, 30))
    return odds / (1 + np.bincount(owners, odds))[owners]


def _splits(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "leaf_value" not in node:
        yield node
        yield from _splits(node["left_child"])
        yield from _splits(node["right_child"])
