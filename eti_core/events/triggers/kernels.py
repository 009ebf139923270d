"""The kernels, each as an explicit map from a candidate word to a row of about unit length."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from eti_core.events.triggers.arguments import argument_features, topic_features
from eti_core.events.triggers.features import Tokens, context_features
from eti_core.events.triggers.surroundings import Surroundings
from eti_core.events.triggers.usage import Uses
from eti_core.learning.arrays import Floats, Indices, Mask
from eti_core.learning.hashed_features import Group
from eti_core.learning.vectors import Vectors, unit
from eti_core.parses import Parses

PAPER_KERNELS = ("context", "embedding")
# A word is passed over if the corpus has it this often, and never as a trigger. Most words are.
NEVER_A_TRIGGER = 25
# A share of its uses.
HARDLY_A_TRIGGER = 0.005
# The parser's vectors come from an SVD, so their first dimensions say the most.
LINKED_DIMENSIONS = 48


@dataclass(frozen=True)
class Candidates:
    """The tokens `at` of a batch, with all that the kernels know of it."""

    parses: Parses
    at: Indices
    in_dictionary: Mask
    embeddings: Vectors
    # The paper's kernels need neither of these.
    usage: Uses | None = None
    word_vectors: Vectors | None = None

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(self.parses, self.in_dictionary)

    @cached_property
    def surroundings(self) -> Surroundings:
        assert self.usage is not None
        return Surroundings(self.tokens, self.usage)


def worth_scoring(tokens: Indices, usage: Uses) -> Indices:
    return tokens[(usage.total[tokens] < NEVER_A_TRIGGER) | (usage.as_trigger[tokens] > 0)]


def worth_asking(tokens: Indices, usage: Uses) -> Indices:
    """Without the words that are all but never a trigger. They teach the model, which never chooses them."""
    as_trigger = usage.as_trigger[tokens]
    return tokens[(as_trigger == 0) | (as_trigger >= HARDLY_A_TRIGGER * usage.total[tokens])]


def _embedding(words: Candidates) -> Floats:
    written = words.parses.words
    return unit(words.embeddings.lookup(written.distinct)).take(written.codes[words.at], axis=0)


def _linked_vectors(words: Candidates) -> Floats:
    """The parser's vector of the word, the mean direction of its dependents', and that of its governors'."""
    assert words.word_vectors
    written, rows = words.parses.words, words.tokens.rows_of(words.at)
    vectors = unit(words.word_vectors.lookup(written.distinct))
    high, low, _ = words.surroundings.links

    def direction(word: Indices, other: Indices) -> Floats:
        wanted = np.flatnonzero(rows[word] >= 0)
        cells = np.ones(len(wanted), np.float32), (rows[word[wanted]], written.codes[other[wanted]])
        links = sparse.coo_array(cells, shape=(len(words.at), len(vectors)))
        return unit(links @ vectors[:, :LINKED_DIMENSIONS])

    return np.hstack([vectors[written.codes[words.at]], direction(high, low), direction(low, high)])


# Each gives hashed features or a matrix. Stored models name their kernels, so none may ever change.
KERNELS: dict[str, Callable[[Candidates], list[Group] | Floats]] = {
    "context": lambda words: context_features(words.tokens, words.at),
    "embedding": _embedding,
    "arguments": lambda words: argument_features(words.surroundings, words.at),
    "linked vectors": _linked_vectors,
    "topic": lambda words: topic_features(words.surroundings, words.at),
}
