"""What the features of events know of a batch's tokens. Columns have a last cell, as those of `Tree` have."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from eti_core.events.lists import Lists
from eti_core.events.mentions import Mentions
from eti_core.events.tree import Tree
from eti_core.learning.arrays import Floats, Indices, Mask, ranges
from eti_core.learning.hashing import Hashes, join, padded
from eti_core.learning.vectors import Vectors, unit
from eti_core.parses import Parses
from eti_core.parses.paths import Paths

# Version 1 has no references and no lists, takes every trigger as it comes, and reads the embeddings.
FEATURE_VERSION = 2
# A proposal with less confidence is a plain word to its neighbours.
LIKELY_TRIGGER = 0.3
VECTOR_DIMENSIONS = 64
# The kinds of token.
PLAIN, ENTITY, TRIGGER = range(3)


class Context:
    def __init__(self, mentions: Mentions, vectors: Vectors, version: int = FEATURE_VERSION) -> None:
        self.version = version
        self.mentions, self.parses = mentions, (parses := mentions.parses)
        tree = parses.once(Tree)
        self.head, self.left, self.right = tree.head, tree.left, tree.right
        self.tag, self.label, self.lemma, self.link = tree.tag, tree.label, tree.lemma, tree.link
        self.is_function_word, self.is_passive = tree.is_function_word, tree.is_passive
        self.is_verb, self.is_noun = tree.is_verb, tree.is_noun
        self.labelled, self.dependents = tree.labelled, tree.dependents

        # The type of the mention that covers each token, and its kind. A trigger hides an entity.
        self.is_likely = (version == 1) | (
            mentions.confidence >= np.maximum(LIKELY_TRIGGER, mentions.rival_confidence * mentions.is_trigger)
        )
        owners, tokens = ranges(mentions.first, np.where(self.is_likely, mentions.end, mentions.first))
        covering = np.full(len(self.head), -1)
        np.maximum.at(covering, tokens, owners + len(mentions) * mentions.is_trigger[owners])
        self.kind = (covering >= 0).astype(np.int8) + (covering >= len(mentions))
        self.type = padded(np.tile(mentions.types.hashes, 2))[covering]
        # A word with entities' names hidden, and with all but the sentence's skeleton hidden.
        self.word, self.outline = self.lemma.copy(), tree.skeleton.copy()
        self.word[tokens[self.kind[tokens] == ENTITY]] = 1
        self.outline[tokens] = self.kind[tokens]

        self._is_passed = self.labelled("conj", "appos", "pobj", "pcomp")
        self._within_name = self.labelled("compound", "nmod", "amod", "nummod", "dep")
        self._vectors = parses.once(_unit_vectors, vectors, VECTOR_DIMENSIONS if version > 1 else None)
        self._words = np.append(parses.words.codes, -1)

    @cached_property
    def lists(self) -> Lists:
        return Lists(self.mentions)

    def vectors(self, tokens: Indices) -> Floats:
        return self._vectors.take(self._words[tokens], axis=0)

    def walk(self, step: Indices, tokens: Indices, count: int) -> Iterator[Indices]:
        for _ in range(count):
            yield (tokens := step[tokens])

    def paths(self, sources: Indices, targets: Indices) -> Paths:
        """Paths between mentions."""
        return Paths.between(self.head, self.mentions.heads[sources], self.mentions.heads[targets])

    def collapsed(self, paths: Paths) -> Paths:
        """A preposition and its object are one step, and every member of a list is as near as the first."""
        return paths.without(paths.is_inner & self._is_passed[paths.low])

    def bare(self, collapsed: Paths) -> Paths:
        """Further, a modifier is as near as its noun, unless that noun is a mention."""
        passed = self._within_name[collapsed.low] & (self.kind[self.head[collapsed.low]] == PLAIN)
        return collapsed.without(collapsed.is_inner & passed)

    def reached(self, paths: Paths) -> Indices:
        """The token at which each step ends."""
        return np.where(paths.up, self.head[paths.low], paths.low)

    def outlines(self, owners: Indices, tokens: Indices, turned: Mask, is_near: Mask) -> Paths:
        """As paths, the telling ones among the `tokens` that lie between each pair."""
        is_telling = self.is_function_word[tokens] | self.is_verb[tokens] | (self.kind[tokens] != PLAIN)
        is_telling &= (self.outline[tokens] != self.outline[tokens - 1]) | (np.diff(owners, prepend=-1) > 0)
        return Paths(owners, tokens, turned[owners], np.where(is_near, 0, -1)).without(~is_telling)

    def steps(self, paths: Paths) -> Hashes:
        return join("link", self.link[paths.low], paths.up)


def _unit_vectors(parses: Parses, vectors: Vectors, dimensions: int | None) -> Floats:
    """A row for each distinct word, and one of zeros."""
    return np.pad(unit(vectors.lookup(parses.words.distinct)[:, :dimensions]), ((0, 1), (0, 0)))
