"""A batch's dependency trees, as the features and rules of events and of claims all read them.

Index -1 stands for "no token". Each column has a last cell for it, so a chain of look-ups can run off a
sentence's end or a tree's root without a test.
"""

from functools import cached_property

import numpy as np

from eti_core.learning.arrays import Indices, Mask, ranges
from eti_core.learning.hashing import Hashes, padded
from eti_core.learning.strings import stable_hash
from eti_core.parses import Parses
from eti_core.parses.links import has_dependent

FUNCTION_TAGS = ("IN", "TO", "CC", "WDT", "HYPH", ",", ":", "-LRB-", "-RRB-", "MD")
MAX_DEPENDENTS = 12


class Tree:
    """Models share one, as `parses.once(Tree)`, so none may change a column."""

    def __init__(self, parses: Parses) -> None:
        self._tags, self._labels = parses.tags, parses.dependencies
        self.head = np.append(parses.heads, -1)
        self.left, self.right = (np.append(parses.neighbours(side), -1) for side in (-1, 1))
        self.tag, self.label = padded(parses.tags.hashes), padded(parses.dependencies.hashes)
        self.lemma = padded(parses.lemmas.map(str.lower).hashes)
        self.is_function_word = self.tagged(*FUNCTION_TAGS)
        self.is_verb, self.is_noun = (
            self.tagged(*(tag for tag in parses.tags.values if tag.startswith(letter))) for letter in "VN"
        )
        self.is_passive = has_dependent(self.head, self.labelled("auxpass", "nsubjpass", "agent"))

    def labelled(self, *labels: str) -> Mask:
        return np.append(self._labels.isin(*labels), False)

    def tagged(self, *tags: str) -> Mask:
        return np.append(self._tags.isin(*tags), False)

    def dependents(self, tokens: Indices) -> tuple[Indices, Indices]:
        """Each token's dependents, other than punctuation, after the place of that token."""
        dependents, bounds = self._dependents
        start, stop = bounds[tokens], bounds[tokens + 1]
        owners, places = ranges(start, np.minimum(stop, start + MAX_DEPENDENTS))
        return owners, dependents[places]

    @cached_property
    def link(self) -> Hashes:
        """Each token's dependency. That of a prepositional phrase is its preposition."""
        links = np.where(self.labelled("prep", "agent"), self.lemma, self.label)
        links[self.labelled("nmod")] = stable_hash("compound")
        markers = np.flatnonzero(self.labelled("case"))  # As parsers of Universal Dependencies have it.
        links[self.head[markers]] = self.lemma[markers]
        links[-1] = 0
        return links

    @cached_property
    def skeleton(self) -> Hashes:
        """The lemma of a function word, and the tag of any other."""
        return np.where(self.is_function_word, self.lemma, self.tag)

    @cached_property
    def _dependents(self) -> tuple[Indices, Indices]:
        """All of them in the order of their heads, and where those of each token start."""
        tokens = np.flatnonzero((self.head >= 0) & ~self.labelled("punct"))
        heads = self.head[tokens]
        return tokens[np.argsort(heads, kind="stable")], np.bincount(
            heads + 1, minlength=len(self.head)
        ).cumsum()
