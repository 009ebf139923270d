"""The paper's two phrase-structure features, derived by rule from a dependency parse.

A token's parent is the phrase just above its tag in a Penn tree. Its left sibling is the tag of the
token before it, if that lies in the same phrase, and `NONE` otherwise.
"""

from functools import cached_property

import numpy as np

from eti_core.learning.arrays import Indices, Mask
from eti_core.learning.strings import Strings
from eti_core.parses import Parses
from eti_core.parses.links import has_dependent

NONE = "NONE"
LABELS = ["NP", "VP", "PP", "ADJP", "ADVP", "S", "SBAR", "WHNP", "WHADVP", "PRN", "QP", "PRT"]
NP, VP, PP, ADJP, ADVP, S, SBAR, WHNP, WHADVP, PRN, QP, PRT = range(len(LABELS))

VERBS = ("MD", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ")
FINITE_VERBS = ("MD", "VBD", "VBP", "VBZ")
SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
NOUN_MODIFIERS = ("amod", "case", "compound", "det", "nmod", "nummod", "poss", "predet")


class Phrases:
    def __init__(self, parses: Parses) -> None:
        self._tags, self._dependencies = parses.tags, parses.dependencies
        self._previous = parses.neighbours(-1)
        self._tokens = np.arange(len(parses.heads))
        self._heads = np.where(parses.heads < 0, self._tokens, parses.heads)

    @cached_property
    def parents(self) -> Strings:
        return Strings(self._labels.astype(np.int32), LABELS)

    @cached_property
    def left_siblings(self) -> Strings:
        tags = self._tags
        is_first = self._is_first | (self._previous < 0)
        codes = np.where(is_first, len(tags.values), tags.codes[self._previous])
        return Strings(codes.astype(np.int32), [*tags.values, NONE])

    @cached_property
    def _own_phrases(self) -> Indices:
        """The smallest phrase that each token would head."""
        tag, role = self._tags.isin, self._dependencies.isin
        return _first_match(
            (role("mark"), SBAR),
            (role("prt"), PRT),
            (role("prep", "agent"), PP),
            (tag("WDT", "WP", "WP$"), WHNP),
            (tag("WRB"), WHADVP),
            (tag(*VERBS) & role("amod", "acomp"), ADJP),
            (tag(*VERBS, "TO") & ~role(*NOUN_MODIFIERS), VP),
            (tag("IN"), PP),
            (tag("JJ", "JJR", "JJS"), ADJP),
            (tag("RB", "RBR", "RBS"), ADVP),
            (self._governs(role("quantmod")), QP),
            otherwise=NP,
        )

    @cached_property
    def _is_flat(self) -> Mask:
        """Whether a token has no phrase of its own, and lies directly in one of its head's."""
        role, of_head = self._dependencies.isin, self._own_phrases[self._heads]
        is_bare = ~self._governs(self._heads != self._tokens)
        is_modified = self._governs(role(*NOUN_MODIFIERS))
        return (
            role("punct", "cc", "preconj", "quantmod", "neg")
            | (role("conj") & is_bare & ~is_modified[self._heads] & np.isin(of_head, [NP, ADJP]))
            | (role(*NOUN_MODIFIERS) & is_bare)
            | (role("advmod", "npadvmod") & is_bare & (of_head != VP) & (self._tokens < self._heads))
        )

    @cached_property
    def _labels(self) -> Indices:
        role, heads, own = self._dependencies.isin, self._heads, self._own_phrases
        has_subject = self._governs(role(*SUBJECTS))
        # A conjunction joins clauses if the next conjunct has its own subject, and else verb phrases.
        joins_clauses = self._governs(role("conj") & has_subject)[heads]
        at_the_edge = role("punct") & ((self._tokens < heads) | self._tags.isin("."))
        return _first_match(
            (self._tags.isin("-LRB-", "-RRB-") & role("parataxis")[heads], PRN),
            ((own[heads] == VP) & (at_the_edge | (role("punct", "cc") & joins_clauses)), S),
            (self._is_flat, own[heads]),
            otherwise=own,
        )

    @cached_property
    def _is_first(self) -> Mask:
        role, heads, tokens = self._dependencies.isin, self._heads, self._tokens
        # A head shares its innermost phrase with its flat modifiers, and with phrases that modify a noun.
        inside = (self._is_flat & ~role("punct", "cc")) | role(*NOUN_MODIFIERS)
        inside &= (tokens < heads) & (self._own_phrases[heads] != VP)
        starts = tokens.copy()
        np.minimum.at(starts, heads[inside], tokens[inside])
        return np.where(
            self._is_flat,
            (inside & (starts[heads] == tokens)) | self._tags.isin("-LRB-"),
            starts == tokens,
        )

    def _governs(self, dependents: Mask) -> Mask:
        return has_dependent(self._heads, dependents)


def _first_match(*rules: tuple[Mask, int | Indices], otherwise: int | Indices) -> Indices:
    return np.select([mask for mask, _ in rules], [label for _, label in rules], otherwise)
