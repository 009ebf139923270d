"""The trained trigger model: one linear scorer over context features and an embedding."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from eti_core.bundle import FEATURE_VERSIONS, Bundle
from eti_core.embeddings.vectors import Embeddings
from eti_core.parses import Indices, Parses
from eti_core.triggers.features import BITS, context_features

FEATURE_VERSION = FEATURE_VERSIONS["triggers"]


@dataclass(frozen=True)
class Lexicon:
    """What the training corpus says of words and types."""

    types: list[str]
    # The tags of the words that are scored at all.
    tags: list[str]
    # The lemmas of one-word triggers: the paper's trigger word dictionary.
    dictionary: list[str]
    # Words such as `up`, which belong to the trigger that they are hyphenated to.
    prefixes: list[str]

    def candidates(self, parses: Parses) -> Indices:
        return np.flatnonzero(parses.tags.isin(*self.tags))

    def first_tokens(self, parses: Parses, last: Indices) -> Indices:
        prefix, hyphenated = hyphenated_before(parses, last)
        return np.where(hyphenated & parses.words.map(str.lower).isin(*self.prefixes)[prefix], prefix, last)


@dataclass(frozen=True)
class Decision:
    """A word is a trigger if its best score passes `threshold`. The rest is Platt's scaling of that score."""

    threshold: float
    slope: float
    intercept: float


@dataclass(frozen=True)
class TriggerModel:
    lexicon: Lexicon
    decision: Decision
    embeddings: Embeddings
    # `features` has the hash of each row of `context`. `embedding` and `bias` complete the scorer.
    weights: dict[str, np.ndarray]

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        folder = bundle.folder("triggers", FEATURE_VERSION)
        stored = json.loads((folder / "model.json").read_bytes())
        with np.load(folder / "weights.npz", allow_pickle=False) as arrays:
            weights = dict(arrays)
        return cls(
            Lexicon(**stored["lexicon"]), Decision(**stored["decision"]), Embeddings.load(bundle), weights
        )

    def save(self, folder: Path) -> None:
        (folder / "model.json").write_text(
            json.dumps({"lexicon": asdict(self.lexicon), "decision": asdict(self.decision)})
        )
        np.savez_compressed(folder / "weights.npz", **self.weights)

    def predict(self, parses: Parses) -> pa.Table:
        """The `triggers` table."""
        candidates = self.lexicon.candidates(parses)
        context = context_features(parses, candidates, parses.lemmas.isin(*self.lexicon.dictionary))
        scores = (
            known_columns(context, self._columns) @ self._context_weights
            + embedding_features(parses, candidates, self.embeddings) @ self.weights["embedding"]
            + self.weights["bias"]
        )
        best = scores.max(axis=1)
        found = best > self.decision.threshold
        last = candidates[found]
        confidence = expit(self.decision.slope * best[found] + self.decision.intercept)
        first = self.lexicon.first_tokens(parses, last)
        whole = ~np.isin(last, first[first < last])  # A prefix is no trigger beside the word that it joins.
        return parses.mentions(
            "trigger_id",
            first[whole],
            last[whole] + 1,
            type=pa.array(self.lexicon.types, pa.string()).take(scores[found][whole].argmax(axis=1)),
            confidence=pa.array(confidence[whole], pa.float32()),
        )

    @cached_property
    def _columns(self) -> NDArray[np.int32]:
        return column_index(self.weights["features"])

    @cached_property
    def _context_weights(self) -> NDArray[np.float32]:
        return self.weights["context"].astype(np.float32)


def hyphenated_before(parses: Parses, tokens: Indices) -> tuple[Indices, NDArray[np.bool_]]:
    """The token two places before each, and whether a hyphen and no space joins the two."""
    before = parses.neighbours(-2)[tokens]
    joined = (before >= 0) & (parses.starts[tokens] == parses.ends[before] + 1)
    return before, joined & parses.words.isin("-", "‐", "‑", "–")[tokens - 1]


def embedding_features(parses: Parses, candidates: Indices, embeddings: Embeddings) -> NDArray[np.float32]:
    """Unit rows, like the context features', so that the two kernels have one scale."""
    vectors = embeddings.lookup(parses.words)[candidates]
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


def column_index(features: NDArray[np.int32]) -> NDArray[np.int32]:
    """For every possible hash, its place in `features`, or -1."""
    index = np.full(2**BITS, -1, np.int32)
    index[features] = np.arange(len(features))
    return index


def known_columns(context: sparse.coo_array, index: NDArray[np.int32]) -> sparse.coo_array:
    columns = index[context.col]
    known = columns >= 0
    shape = context.shape[0], int(index.max()) + 1
    return sparse.coo_array((context.data[known], (context.row[known], columns[known])), shape=shape)
