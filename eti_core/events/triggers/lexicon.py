"""What a training corpus says of trigger words and their types."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eti_core.errors import EtiError
from eti_core.learning.arrays import Indices, Mask, covered
from eti_core.parses import Parses

MIN_LONG_NAMES, MAX_HOLDING = 500, 0.01


@dataclass(frozen=True)
class Lexicon:
    types: list[str]
    # The tags of the words that are scored at all.
    tags: list[str]
    # The lemmas of one-word triggers: the paper's trigger word dictionary.
    dictionary: list[str]
    # Words such as `up`, which belong to the trigger that they are hyphenated to.
    prefixes: list[str]
    # The types of entity within which no word is a trigger, as `induced` is none in a gene's full name.
    closed_types: list[str] = field(default_factory=list)

    @classmethod
    def read(
        cls, parses: Parses, first: Indices, last: Indices, kinds: NDArray[np.str_], min_examples: int
    ) -> Self:
        """From the first token, the last token and the type of each one-word trigger."""
        types = sorted(kind for kind, count in Counter(kinds.tolist()).items() if count >= min_examples)
        if not types:
            raise EtiError(f"the corpus has no type with {min_examples} triggers: does it have .a2 files?")
        tags, lemmas, words = (
            np.array(column.tolist()) for column in (parses.tags, parses.lemmas, parses.words.map(str.lower))
        )
        prefix, hyphenated = _hyphenated_before(parses, last)
        votes: Counter[str] = Counter()
        included = (first <= prefix)[hyphenated]
        for word, is_included in zip(words[prefix[hyphenated]].tolist(), included, strict=True):
            votes[word] += 1 if is_included else -1
        return cls(
            types=types,
            tags=sorted(tag for tag, count in Counter(tags[last].tolist()).items() if count >= min_examples),
            dictionary=sorted(set(lemmas[last].tolist())),
            prefixes=sorted(word for word, balance in votes.items() if balance > 0),
            closed_types=_closed_types(parses, last),
        )

    def candidates(self, parses: Parses) -> Indices:
        return np.flatnonzero(parses.tags.isin(*self.tags))

    def within_names(self, parses: Parses) -> Mask:
        first, end = parses.entity_tokens
        closed = parses.entity_types.isin(*self.closed_types) & (end > first + 2)
        return covered(first[closed], end[closed], len(parses.words))

    def first_tokens(self, parses: Parses, last: Indices) -> Indices:
        prefix, hyphenated = _hyphenated_before(parses, last)
        return np.where(hyphenated & parses.words.map(str.lower).isin(*self.prefixes)[prefix], prefix, last)


def _closed_types(parses: Parses, triggers: Indices) -> list[str]:
    """Those of which many entities are long, and next to none of these holds a trigger."""
    (first, end), types = parses.entity_tokens, np.array(parses.entities["type"].to_pylist())
    holds = np.diff(np.searchsorted(np.sort(triggers), [first, end]), axis=0)[0] > 0
    long = {type: holds[(types == type) & (end > first + 2)] for type in sorted(set(types.tolist()))}
    return [type for type, held in long.items() if len(held) >= MIN_LONG_NAMES and held.mean() < MAX_HOLDING]


def _hyphenated_before(parses: Parses, tokens: Indices) -> tuple[Indices, Mask]:
    """The token two places before each, and whether a hyphen and no space joins the two."""
    before = parses.neighbours(-2)[tokens]
    joined = (before >= 0) & (parses.starts[tokens] == parses.ends[before] + 1)
    return before, joined & parses.words.isin("-", "‐", "‑", "–")[tokens - 1]
