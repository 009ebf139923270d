"""What the tagger reads: words, and hints from the vocabulary and from the rest of the document."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eti_core.learning.arrays import Indices, Mask, ranges
from eti_core.learning.strings import Strings
from eti_core.names.texts import Texts
from eti_core.parses import Parses
from eti_core.vocabulary.model import TYPES, Matches, Vocabulary

# For each type: the token starts, lies in or ends a longest match, which is exact; or ends a shorter one.
STARTS, WITHIN, ENDS, EXACT, NESTED = MATCH_HINTS = range(5)
MATCH_COLUMNS = len(TYPES) * len(MATCH_HINTS)
# Then the types of the matches that end a short form's long form, and these.
SHORT_FORM, LONG_FORM, GLUED = range(MATCH_COLUMNS + len(TYPES), MATCH_COLUMNS + len(TYPES) + 3)
HINTS = GLUED + 1
MIN_GLOSS_LENGTH = 4


@dataclass(frozen=True)
class Reading:
    """Sentences, with a row of `hints` for each token.

    A token's gloss is its own word or, in a short form, the main word of its long form.
    """

    words: Strings
    bounds: Indices
    hints: Mask
    glosses: Strings
    matches: Matches

    @classmethod
    def of(cls, parses: Parses, texts: Texts, vocabulary: Vocabulary | None) -> Self:
        words, bounds = parses.words, parses.sentence_bounds
        matches = find_matches(words, bounds, vocabulary)
        hints, glosses = np.zeros((len(words), HINTS), bool), np.arange(len(words))
        hints[:, :MATCH_COLUMNS] = match_hints(matches, len(words))
        hints[1:, GLUED] = parses.starts[1:] == parses.ends[:-1]
        hints[bounds[:-1], GLUED] = False

        uses = texts.short_forms
        rows, short = ranges(uses.first, uses.end)
        hints[short, SHORT_FORM] = hints[ranges(uses.long_first, uses.long_end)[1], LONG_FORM] = True
        first, last = uses.long_first[rows], uses.long_end[rows] - 1
        hints[short, MATCH_COLUMNS:SHORT_FORM] = hints[last, ENDS : MATCH_COLUMNS : len(MATCH_HINTS)]
        is_word = words.apply(lambda word: len(word) >= MIN_GLOSS_LENGTH and word.isalpha(), bool)
        last_word = np.maximum.accumulate(np.where(is_word, glosses, -1))[last]
        glosses[short] = np.where(last_word >= first, last_word, last)
        return cls(words, bounds, hints, Strings(words.codes[glosses], words.values), matches)

    def exact(self, type: str) -> tuple[Indices, Indices]:
        """Where the vocabulary's names of a type stand, less those that the text defines for itself."""
        matches = self.matches
        chosen = (matches.type == TYPES.index(type)) & matches.exact & ~self.hints[matches.first, SHORT_FORM]
        return matches.first[chosen], matches.end[chosen]


def find_matches(words: Strings, bounds: Indices, vocabulary: Vocabulary | None) -> Matches:
    nothing = np.empty(0, np.int64)
    return (
        vocabulary.matches(words, bounds) if vocabulary else Matches(nothing, nothing, nothing, nothing > 0)
    )


def match_hints(matches: Matches, tokens: int) -> Mask:
    hints = np.zeros((tokens, len(TYPES), len(MATCH_HINTS)), bool)
    longest = outermost(matches.first, matches.end)
    hints[matches.end[~longest] - 1, matches.type[~longest], NESTED] = True
    first, end, type = matches.first[longest], matches.end[longest], matches.type[longest]
    hints[first, type, STARTS] = hints[end - 1, type, ENDS] = True
    (rows, covered), exact = ranges(first, end), matches.exact[longest]
    hints[covered, type[rows], WITHIN] = True
    hints[covered[exact[rows]], type[rows][exact[rows]], EXACT] = True
    return hints.reshape(tokens, MATCH_COLUMNS)


def outermost(first: Indices, end: Indices) -> Mask:
    """Which token ranges lie within no longer one."""
    reach = np.zeros(end.max(initial=0) + 1, np.int64)
    np.maximum.at(reach, first, end)
    reach_of_earlier = np.append(0, np.maximum.accumulate(reach))
    return (end == reach[first]) & (end > reach_of_earlier[first])
