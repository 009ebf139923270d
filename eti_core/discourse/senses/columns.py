"""What the features of arguments and of senses are both made of: hashes for cells and for connectives."""

from itertools import pairwise

import numpy as np

from eti_core.discourse.senses.scopes import Scopes
from eti_core.learning.arrays import Indices, Mask
from eti_core.learning.hashing import Hashes, join, padded
from eti_core.learning.strings import Strings


class Columns:
    """Each column of cells has one more, which index -1 finds."""

    def __init__(self, scopes: Scopes) -> None:
        self.scopes = scopes
        parses, tokens = scopes.parses, scopes.tokens
        self._lemmas = parses.lemmas.map(str.lower)
        self.lemmas = padded(self._lemmas.hashes[tokens])
        self.tags = padded(parses.tags.hashes[tokens])
        self.classes = padded(parses.tags.map(lambda tag: tag[:2]).hashes[tokens])
        self.roles = padded(parses.dependencies.hashes[tokens])
        self.is_verb = parses.tags.apply(lambda tag: tag.startswith("VB"), bool)[tokens]

        inside = tokens[scopes.in_connective]
        words = parses.texts(inside, inside + 1)
        edges = np.append(0, scopes.count(scopes.in_connective).cumsum())
        self.phrases = Strings.encode([" ".join(words[a:b]).lower() for a, b in pairwise(edges)])
        """The words of each connective."""
        self.last_words = self.lemmas[scopes.last]
        self.is_initial = scopes.first == scopes.bounds[:-1]
        self.kinds: Hashes = join("kind", self.roles[scopes.tops], scopes.is_preposition)
        """How each connective is attached."""

    def lemma(self, *wanted: str) -> Mask:
        return self._lemmas.isin(*wanted)[self.scopes.tokens]

    def tag(self, *wanted: str) -> Mask:
        return self.scopes.parses.tags.isin(*wanted)[self.scopes.tokens]

    def role(self, *wanted: str) -> Mask:
        return self.scopes.parses.dependencies.isin(*wanted)[self.scopes.tokens]

    def child(self, mask: Mask) -> Indices:
        """Each cell's first dependent among those of the mask, or -1."""
        children = np.flatnonzero(mask & (self.scopes.heads != self.scopes.cells))
        heads, first = np.unique(self.scopes.heads[children], return_index=True)
        found = np.full(len(mask), -1)
        found[heads] = children[first]
        return found


def binned(counts: Indices) -> Indices:
    return np.digitize(counts, [1, 2, 3, 5, 8, 13, 21])
