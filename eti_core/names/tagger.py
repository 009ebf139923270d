"""A BiLSTM (Lample et al. 2016) with one CRF for entities and one for mentions.

It reads no tags and no dependencies, so it works beside any syntax pipeline.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from eti_core.bundle import Bundle
from eti_core.learning.arrays import Floats, Indices, distinct, ranges
from eti_core.learning.chains import marginals
from eti_core.learning.graphs import FLOATS, Linear
from eti_core.learning.hashing import join
from eti_core.learning.lstm import BYTES, WAYS, BiLstm
from eti_core.learning.sequences import Lockstep, viterbi
from eti_core.learning.strings import Strings, stable_hash
from eti_core.learning.weights import read_weights, write_weights
from eti_core.names.hints import Reading

MODEL, FEATURE_VERSION = "names", 2
SPELLING_ROWS = 2**15
# What the names of each CRF's weights start with.
ENTITY_CRF, MENTION_CRF = "", "mentions."
VECTOR_SCALE = 127
_SETTLED = 0.49
"""A half, with room for rounding."""
LONGEST_CACHED_WORD = 50
"""The cache is bounded by its number of words, whatever their lengths."""


@lru_cache(maxsize=40_000)
def spelling(word: str) -> NDArray[np.int32]:
    """The rows of the spelling table that describe a word: itself, its shape, its ends and its parts."""
    from spacy.lang.lex_attrs import word_shape  # Slow to import, and extraction reads only our vectors.

    lower, shape = word.lower(), word_shape(word)
    features = [f"word {lower}", f"shape {shape}", f"case {shape[:2]}", f"length {min(len(word), 12)}"]
    features += [f"start {lower[:n]}" for n in (2, 3)] + [f"end {lower[-n:]}" for n in (1, 2, 3, 4, 5)]
    features += [f"part {lower[i : i + 4]}" for i in range(min(len(lower), 24) - 4)]
    return np.array([stable_hash(feature) % SPELLING_ROWS for feature in features], np.int32)


def spelling_matrix(words: Sequence[str], table_rows: int = SPELLING_ROWS) -> sparse.csr_array:
    """A unit row for each word, to be multiplied with the spelling table."""
    rows = [(spelling if len(word) <= LONGEST_CACHED_WORD else spelling.__wrapped__)(word) for word in words]
    counts = np.array([len(row) for row in rows], np.int64)
    weights = np.repeat(counts**-0.5, counts).astype(np.float32)
    columns = np.concatenate([np.empty(0, np.int32), *rows]) % table_rows
    return sparse.csr_array((weights, columns, np.append(0, np.cumsum(counts))), (len(words), table_rows))


def vector_rows(words: Sequence[str], vocabulary: dict[str, int]) -> Indices:
    """Each word's row of the word vectors, whose last row stands for every other word."""
    return np.array([vocabulary.get(word.lower(), -1) for word in words], np.int64)


class Tagging(NamedTuple):
    """One CRF's view of a batch.

    Label 0 is outside every name; `2k + 1` begins one of `types[k]`, and `2k + 2` continues it.
    """

    types: list[str]
    emissions: Floats
    transitions: Floats
    bounds: Indices

    def best(self) -> tuple[Indices, Indices, Indices]:
        """The first token, the end token and the index in `types` of each name."""
        return spans_of(viterbi(self.emissions, self.transitions, Lockstep(self.bounds)))

    def best_given(self, chances: Floats) -> tuple[Indices, Indices, Indices]:
        """As `best`, but only the sentences that `chances` leave in doubt are searched.

        If the doubts about the likeliest labels add up to less than a half, their path outweighs all others.
        """
        labels = chances.argmax(axis=1)
        doubts = np.add.reduceat(1 - chances[np.arange(len(labels)), labels], self.bounds[:-1])
        first, end = (edges[doubts > _SETTLED] for edges in (self.bounds[:-1], self.bounds[1:]))
        _, tokens = ranges(first, end)
        lockstep = Lockstep(np.append(0, np.cumsum(end - first)))
        labels[tokens] = viterbi(self.emissions[tokens], self.transitions, lockstep)
        return spans_of(labels)

    def chances(self) -> Floats:
        """The probability of each label for each token."""
        scores = self.emissions.copy()
        scores[self.bounds[:-1]] += self.transitions[0]
        return marginals(scores, self.transitions, self.bounds)


def spans_of(labels: Indices) -> tuple[Indices, Indices, Indices]:
    first = np.flatnonzero(labels % 2 == 1)
    breaks = np.append(np.flatnonzero((labels == 0) | (labels % 2 == 1)), len(labels))
    return first, breaks[np.searchsorted(breaks, first, side="right")], labels[first] // 2


@dataclass(frozen=True)
class EntityTagger:
    """`types` are those of entities. It has no `mention_types` unless a corpus of mentions trained it."""

    types: list[str]
    words: list[str]
    weights: dict[str, np.ndarray]
    mention_types: Sequence[str] = ()

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        with bundle.reading(MODEL, FEATURE_VERSION) as folder:
            names = json.loads((folder / "entities.json").read_bytes())
            return cls(weights=read_weights(folder / "entities.safetensors"), **names)

    def save(self, folder: Path) -> None:
        names = {"types": self.types, "mention_types": self.mention_types, "words": self.words}
        (folder / "entities.json").write_text(json.dumps(names))
        write_weights(folder / "entities.safetensors", self.weights)

    @property
    def reads_hints(self) -> bool:
        """One of feature version 1 reads words alone."""
        return "hints" in self.weights

    def tag(self, reading: Reading) -> tuple[Tagging, Tagging | None]:
        """Entities, and mentions."""
        states = self._lstm(*self._inputs(reading), reading.bounds)
        types = {ENTITY_CRF: self.types, MENTION_CRF: list(self.mention_types)}
        found = {
            crf: Tagging(types[crf], emissions(states), self._floats[f"{crf}transitions"], reading.bounds)
            for crf, emissions in self._emissions.items()
        }
        return found[ENTITY_CRF], found.get(MENTION_CRF)

    def lookup(self, words: Strings) -> Floats:
        """The word vector of each word as written."""
        return self._vectors(words.values)[words.codes]

    def _vectors(self, words: Sequence[str]) -> Floats:
        return self.weights["vectors"][vector_rows(words, self._vocabulary)] / np.float32(VECTOR_SCALE)

    def _inputs(self, reading: Reading) -> tuple[Floats, Indices]:
        """A row for each distinct word with its gloss and hints, and each token's row."""
        words, weights = reading.words, self._floats
        vectors = self._vectors(words.values)
        spellings = spelling_matrix(words.values, len(weights["spelling"])) @ weights["spelling"]
        if not self.reads_hints:
            return np.hstack([vectors, spellings]), words.codes.astype(np.int64)
        flags = np.packbits(reading.hints, axis=1).T
        tokens, codes = distinct(join("token", words.codes, reading.glosses.codes, *flags))
        word, gloss = words.codes[tokens], reading.glosses.codes[tokens]
        hints = self._hints(reading.hints[tokens].astype(np.float32))
        return np.hstack([(vectors[word] + vectors[gloss]) / 2, spellings[word], hints]), codes

    @cached_property
    def _hints(self) -> Linear:
        return Linear(self._floats["hints"])

    @cached_property
    def _lstm(self) -> BiLstm:
        """One of feature version 1 runs in floats, and so goes on giving the rows that it always gave."""
        turned = {f"{way}.input": self._floats[f"{way}.input"].T for way in WAYS}
        return BiLstm(self._floats | turned, BYTES if self.reads_hints else FLOATS)

    @cached_property
    def _emissions(self) -> dict[str, Linear]:
        """For each CRF."""
        weights, precision = self._floats, self._lstm.precision
        return {
            crf: Linear(
                np.hstack([weights[f"{crf}{way}.output"] for way in WAYS]).T,
                weights[f"{crf}output.bias"],
                precision,
            )
            for crf in ([ENTITY_CRF, MENTION_CRF] if self.mention_types else [ENTITY_CRF])
        }

    @cached_property
    def _floats(self) -> dict[str, Floats]:
        return {name: array.astype(np.float32) for name, array in self.weights.items() if name != "vectors"}

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}
