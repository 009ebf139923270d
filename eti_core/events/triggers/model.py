"""The trained trigger model: one linear scorer over the features of all kernels."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from eti_core.bundle import Bundle
from eti_core.embeddings.vectors import Embeddings
from eti_core.events.triggers.decision import Decision
from eti_core.events.triggers.kernels import KERNELS, Candidates, worth_asking, worth_scoring
from eti_core.events.triggers.lexicon import Lexicon
from eti_core.events.triggers.usage import Usage
from eti_core.events.word_vectors import WordVectors
from eti_core.learning.arrays import Floats, Indices
from eti_core.learning.vectors import Vectors
from eti_core.learning.weight_table import WeightTable
from eti_core.learning.weights import read_weights, write_weights
from eti_core.legacy import triggers as legacy_triggers
from eti_core.parses import Parses

MODEL, FEATURE_VERSION = "triggers", 3
WEIGHTS = "weights.safetensors"
# A candidate's features take about 2 kB. A batch of ordinary abstracts has fewer.
CANDIDATES_AT_ONCE = 60_000


@dataclass(frozen=True)
class TriggerModel:
    lexicon: Lexicon
    decision: Decision
    vectors: Vectors
    kernel_weights: dict[str, float]
    # A matrix under each kernel's name, and `bias`. A sparse kernel's `NAME.features` has each row's hash.
    weights: dict[str, np.ndarray]
    # A model with the paper's kernels alone has neither of these.
    usage: Usage | None = None
    word_vectors: Vectors | None = None

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        with bundle.reading(MODEL, FEATURE_VERSION) as folder:
            entry, stored = bundle.models[MODEL], json.loads((folder / "model.json").read_bytes())
            weights = read_weights(folder / WEIGHTS, entry.checksums)
            usage = word_vectors = None
            if entry.feature_version == 1:
                stored, weights = legacy_triggers.restate(stored, weights, entry.details)
            else:
                usage = Usage(weights.pop("usage.keys"), weights.pop("usage.counts"))
                word_vectors = WordVectors.load(bundle)
            lexicon, decision = Lexicon(**stored["lexicon"]), Decision(**stored["decision"])
            embeddings = Embeddings.load(bundle)
            return cls(lexicon, decision, embeddings, stored["kernel_weights"], weights, usage, word_vectors)

    def save(self, folder: Path) -> None:
        stored = {
            "lexicon": asdict(self.lexicon),
            "decision": asdict(self.decision),
            "kernel_weights": self.kernel_weights,
        }
        (folder / "model.json").write_text(json.dumps(stored))
        usage = {f"usage.{name}": getattr(self.usage, name) for name in ("keys", "counts")}
        write_weights(folder / WEIGHTS, self.weights | usage)

    def predict(self, parses: Parses) -> pa.Table:
        """The `triggers` table, where no event model has a say."""
        return self.decision.triggers(parses, self.lexicon, *self._score(parses))

    def propose(self, parses: Parses) -> pa.Table:
        """The rows among which the event model chooses."""
        return self.decision.proposals(parses, self.lexicon, *self._score(parses))

    def _score(self, parses: Parses) -> tuple[Indices, Floats]:
        in_dictionary = parses.lemmas.isin(*self.lexicon.dictionary)
        at, usage = self.lexicon.candidates(parses), None
        if self.usage:
            usage = self.usage.of(parses)
            at = worth_asking(worth_scoring(at, usage), usage)
        scores = np.tile(self.weights["bias"], (len(at), 1))
        for start in range(0, len(at), CANDIDATES_AT_ONCE):
            run = slice(start, start + CANDIDATES_AT_ONCE)
            words = Candidates(parses, at[run], in_dictionary, self.vectors, usage, self.word_vectors)
            for kernel in self.kernel_weights:
                for part in self._scores(kernel, words):
                    scores[run] += part
        return at, scores

    def _scores(self, kernel: str, words: Candidates) -> Iterable[Floats]:
        features = KERNELS[kernel](words)
        if isinstance(features, list):
            return (group.product(self._tables[kernel]) for group in features)
        return [features @ self.weights[kernel]]

    @cached_property
    def _tables(self) -> dict[str, WeightTable]:
        keys = {name: self.weights.get(f"{name}.features") for name in self.kernel_weights}
        return {name: WeightTable(own, self.weights[name]) for name, own in keys.items() if own is not None}
