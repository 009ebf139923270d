"""Each token's possible arguments: the entities and likely triggers that it is linked to, or lies near."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from eti_core.hashing import Hashes, join
from eti_core.parses import Indices
from eti_core.triggers.features import Tokens
from eti_core.triggers.usage import Floats

# A word is taken for a trigger by its neighbours if it is one this often, and is sought out if this often.
POSSIBLE, LIKELY = 0.3, 0.5
MAX_CONJUNCTS = 4


class Surroundings:
    """Columns have a last cell for index -1, as those of `Tokens` have."""

    def __init__(self, tokens: Tokens, usage: Floats) -> None:
        self.tokens, self.usage = tokens, usage
        self.rate = np.append(usage[:, 1:].sum(axis=1) / (usage.sum(axis=1) + 1), np.float32(0))
        self.usual_type = np.where(self.rate > 0.1, np.append(usage[:, 1:].argmax(axis=1) + 1, 0), 0)
        is_entity, is_trigger = tokens.type > 0, self.rate > POSSIBLE
        # An entity's type, a trigger's usual type, or any other word's tag.
        self.kind = np.select(
            [is_entity, is_trigger], [tokens.type, self.usual_type.astype(np.uint64)], tokens.tag
        )
        self.coarse_kind = np.select([is_entity, is_trigger], [1, 2], 0)

    @cached_property
    def links(self) -> tuple[Indices, Indices, Hashes]:
        """The governor, dependent and label of each dependency between content words.

        A preposition becomes the label of its object. A conjunct stands where the first of its list does.
        """
        tokens, relations = self.tokens, self.tokens.parses.dependencies
        heads, labels = tokens.head[:-1], tokens.dependency[:-1]
        own = first = np.arange(len(heads))
        is_object = relations.isin("pobj", "pcomp") & (heads >= 0)
        governors = np.where(is_object, tokens.head[heads], heads)
        labels = np.where(is_object, join("preposition", tokens.own_lemma[heads]), labels)
        is_conjunct = relations.isin("conj", "appos") & (heads >= 0)
        for _ in range(MAX_CONJUNCTS):
            first = np.where(is_conjunct[first], heads[first], first)

        low = np.flatnonzero(~relations.isin("punct", "prep", "cc", "det", "agent") & (governors[first] >= 0))
        high, label = governors[first[low]], labels[first[low]]
        later = np.flatnonzero(first != own)
        # Only the first few of a list share dependents, or a long list would cost its length squared.
        sharing = later[later - first[later] <= 5 * MAX_CONJUNCTS]
        lists = sparse.csr_array((np.ones(len(sharing)), (first[sharing], sharing)), shape=(len(own),) * 2)
        shared, conjunct = lists[high].nonzero()
        return (
            np.concatenate([high, conjunct, first[later]]),
            np.concatenate([low, low[shared], later]),
            np.concatenate([label, join("shared", label[shared]), join("conjunct", np.zeros(len(later)))]),
        )

    @cached_property
    def nearest(self) -> list[tuple[Indices, Indices]]:
        """The nearest entity and likely trigger on each side within the sentence, and how far it is, or 0."""
        own = np.arange(len(self.usage))
        sought = self.tokens.in_entity, self.rate[:-1] > LIKELY
        found = (side for flags in sought for side in self._on_each_side(flags))
        return [(other, np.where(other < 0, 0, abs(other - own))) for other in found]

    def _on_each_side(self, flags: NDArray[np.bool_]) -> list[Indices]:
        own, marked = np.arange(len(flags)), np.flatnonzero(flags)
        places = np.searchsorted(marked, own, "left") - 1, np.searchsorted(marked, own, "right")
        rows = np.append(self.tokens.parses.sentence_rows, -1)
        sides = (np.append(marked, -1)[place] for place in places)
        return [np.where(rows[side] == rows[:-1], side, -1) for side in sides]
