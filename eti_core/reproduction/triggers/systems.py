"""The paper's systems as settings of one model, and the triggers that each finds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pyarrow as pa

from eti_core.annotation import Annotator
from eti_core.bundle import Bundle
from eti_core.corpora.standoff import AnnotatedText, mention_table, mentions_by_document
from eti_core.documents import Mention
from eti_core.errors import EtiError
from eti_core.events.triggers.model import FEATURE_VERSION
from eti_core.events.triggers.training import PAPER, TriggerSettings, cross_validate, train_triggers
from eti_core.layers import identities
from eti_core.learning.vectors import Vectors
from eti_core.parses import Parses
from eti_core.reproduction.steps import Steps, fingerprint
from eti_core.reproduction.triggers.outcome import Outcome


@dataclass(frozen=True)
class Recipe:
    kernels: tuple[str, ...] = PAPER.kernels
    learn_kernel_weights: bool = True
    c: float = PAPER.mkl.c
    positive_weight: float = PAPER.mkl.positive_weight

    @property
    def settings(self) -> TriggerSettings:
        mkl = replace(PAPER.mkl, c=self.c, positive_weight=self.positive_weight)
        return replace(PAPER, kernels=self.kernels, learn_kernel_weights=self.learn_kernel_weights, mkl=mkl)


@dataclass(frozen=True)
class WordFeatures:
    """What the second kernel reads. `identity` changes whenever the vectors do."""

    identity: str
    vectors: Vectors


@dataclass(frozen=True)
class Tested:
    kernel_weights: dict[str, float]
    outcome: Outcome


class Corpus:
    """Labelled texts, which are parsed only when a step needs it. Their entities are the gold ones."""

    def __init__(self, texts: Sequence[AnnotatedText], annotator: Callable[[], Annotator]) -> None:
        self.texts, self._annotator = texts, annotator
        self.identity = fingerprint(list(texts))

    @cached_property
    def parses(self) -> Parses:
        return self._annotator().parse(self.texts)

    @property
    def triggers(self) -> pa.Table:
        return mention_table([text.triggers for text in self.texts])

    @property
    def pmids(self) -> set[int]:
        """Of the texts that are named as MLEE's are."""
        return {int(match[1]) for text in self.texts if (match := re.fullmatch(r"PMID-([0-9]+)", text.name))}


class Trials:
    """Trains systems on one corpus. Each is a step, so a system meets the test corpus once."""

    def __init__(
        self, train: Sequence[AnnotatedText], test: Sequence[AnnotatedText], bundle: Bundle, steps: Steps
    ) -> None:
        seen = {text.text.strip() for text in train}
        if repeated := [text.name for text in test if text.text.strip() in seen]:
            raise EtiError(f"the test corpus repeats a training text, {repeated[0]}: keep the two apart")
        self._bundle, self._steps = bundle, steps
        self.train, self.test = (Corpus(texts, lambda: self._annotator) for texts in (train, test))

    def validate(self, name: str, recipe: Recipe, words: WordFeatures) -> Outcome:
        """Cross-validate within the training corpus."""

        def compute() -> object:
            found = cross_validate(self.train.parses, self.train.triggers, words.vectors, recipe.settings)
            return mentions_by_document(found, len(self.train.texts))

        step = f"Cross-validating {name} at C {recipe.c:g}, positive weight {recipe.positive_weight:g}"
        return _outcome(self.train, self._steps.value(step, self._inputs(recipe, words), compute))

    def run(self, name: str, recipe: Recipe, words: WordFeatures) -> Tested:
        """Train on the whole training corpus, and find the test corpus's triggers."""

        def compute() -> object:
            model, _ = train_triggers(self.train.parses, self.train.triggers, words.vectors, recipe.settings)
            found = mentions_by_document(model.predict(self.test.parses), len(self.test.texts))
            return model.kernel_weights, found

        inputs = [*self._inputs(recipe, words), self.test.identity]
        kernel_weights, found = self._steps.value(f"Training and testing {name}", inputs, compute)
        return Tested(kernel_weights, _outcome(self.test, found))

    @cached_property
    def _annotator(self) -> Annotator:
        return Annotator(self._bundle, gold_entities=True)

    def _inputs(self, recipe: Recipe, words: WordFeatures) -> list[object]:
        parser = identities(self._bundle)["names"]
        return [parser, FEATURE_VERSION, self.train.identity, recipe.settings, words.identity]


def _outcome(corpus: Corpus, stored: list[list[list]]) -> Outcome:
    return Outcome(corpus.texts, [[Mention(*mention) for mention in mentions] for mentions in stored])
