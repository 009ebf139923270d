"""BioRED has no direction and no `treats`. These come from the types, the sign and the words of the path."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from eti_core.claims.claim import ASSOCIATED, BINDS, CAUSES, REGULATES, TREATS
from eti_core.claims.pairs.candidates import Candidates
from eti_core.claims.pairs.scheme import BIND, CHEMICAL, DISEASE, GENE, NEGATIVE, POSITIVE, VARIANT
from eti_core.events.lexicon import PAIR_WORDS
from eti_core.learning.arrays import Indices, Mask
from eti_core.parses.links import has_dependent

BODILY_SHARE = 0.25
"""A substance is taken to be the body's own if so many of its mentions in a text treat it as such."""


class Wording:
    def __init__(self, pairs: Candidates) -> None:
        self._pairs, self._context = pairs, pairs.cast.context
        self._lemmas = pairs.cast.parses.lemmas.map(str.lower)
        self._is_hyphen = np.append(self._lemmas.isin("-"), False)

    def predicates(self, pairs: Indices, answers: Indices, is_directed: Mask) -> NDArray[np.str_]:
        """For answers to `RELATED`. `is_directed` where the reader can tell which acts on which."""
        subjects, types = self._pairs.first[pairs], self._pairs.cast.types
        first, second = types[subjects], types[self._pairs.second[pairs]]
        of_disease = (second == DISEASE) & ~self.is_measured[pairs]
        of_molecules = (second != DISEASE) & (first != VARIANT) & (second != VARIANT)
        is_drug = (first == CHEMICAL) & ~self.is_bodily[subjects]
        is_given = is_drug | np.isin(first, (CHEMICAL, GENE)) & self._is_given[pairs]
        # It is a gene's mutation or loss that causes a disease, and `causes` would say more of the gene.
        is_cause = (first != GENE) & self._on_path("causing")[pairs]
        is_acting = (
            np.isin(answers, (POSITIVE, NEGATIVE)) & is_directed & ~self._on_path("correlating")[pairs]
        )
        rules = {
            TREATS: of_disease & (answers == NEGATIVE) & is_given,
            CAUSES: of_disease & (answers == POSITIVE) & is_cause,
            BINDS: of_molecules & (answers == BIND),
            REGULATES: of_molecules & is_acting,
        }
        return np.select(list(rules.values()), list(rules), ASSOCIATED)

    @cached_property
    def is_measured(self) -> Mask:
        """Whether the first is measured in the body, as in `serum folate` or `levels of folate`."""
        return self._beside("measuring")[self._pairs.first]

    @cached_property
    def is_bodily(self) -> Mask:
        """For each mention, whether its text measures, changes or attacks it, as cholesterol or amyloid."""
        cast = self._pairs.cast
        changed = cast.evidence.changed
        is_changed = np.array([(m.pmid, m.entity_id) in changed for m in cast.named], bool)
        signs = is_changed | self.names_another | self._beside("measuring", "amassing")
        shares = np.bincount(cast.concepts, signs) / np.bincount(cast.concepts)
        return signs | (shares >= BODILY_SHARE)[cast.concepts]

    @cached_property
    def has_level(self) -> Mask:
        """Whether the first is said to be raised or lowered, as in `A is overexpressed in B`."""
        c, pairs, wanted = self._context, self._pairs, self._lemma_in("differing")
        is_described = has_dependent(c.head, wanted & c.labelled("amod", "acomp"))
        return (
            pairs.passes(is_described) | self._on_path("differing") | self._beside("differing")[pairs.first]
        )

    @cached_property
    def is_transport(self) -> Mask:
        return self._on_path("carrying")

    @cached_property
    def names_another(self) -> Mask:
        """For each mention, whether it is only a part of the name of something else."""
        c, mentions, wanted = self._context, self._pairs.cast.mentions, self._lemma_in("other_things")
        after = c.right[mentions.end - 1]
        modifies = c.labelled("compound", "nmod", "amod", "npadvmod", "appos")[mentions.heads]
        before, hyphen = c.left[mentions.first], self._is_hyphen
        is_target = self._lemma_in("anti")[np.where(hyphen[before], c.left[before], before)]
        is_target |= self._beside("attacking") | hyphen[after] & self._lemma_in("lowering")[c.right[after]]
        return (wanted[after] & c.is_noun[after]) | (modifies & wanted[c.head[mentions.heads]]) | is_target

    @cached_property
    def names_ligand(self) -> Mask:
        """For each mention, whether it is as the Wnt of `the Wnt antagonist DKK1`."""
        return self._lemma_in("attacking", "agonist")[self._context.right[self._pairs.cast.mentions.end - 1]]

    @cached_property
    def is_stimulus(self) -> Mask:
        """For each mention, whether it is as the LPS of `LPS-induced`, which the sentence seldom acts on."""
        c = self._context
        after = c.right[self._pairs.cast.mentions.end - 1]
        return self._is_hyphen[after] & self._lemma_in("rousing")[c.right[after]]

    @cached_property
    def is_setting(self) -> Mask:
        """For each mention, whether it only says who was studied: `nephropathy in patients with diabetes`."""
        cast, c, people = self._pairs.cast, self._context, self._lemma_in("people")
        head, rows, is_disease = cast.mentions.heads, cast.mentions.sentence_rows, cast.types == DISEASE
        holder = np.where(c.labelled("pobj")[head], c.head[c.head[head]], c.head[head])
        is_theirs = people[holder] | people[c.right[cast.mentions.end - 1]]
        return is_disease & is_theirs & (np.bincount(rows, is_disease & ~is_theirs)[rows] > 0)

    @cached_property
    def _is_given(self) -> Mask:
        first = self._pairs.first
        is_said = self._beside("giving")[first] | self._on_path("treating")
        return is_said & ~self.names_another[first]

    def _beside(self, *kinds: str) -> Mask:
        """For each mention, whether one of these is the word above it or before it."""
        c, mentions, wanted = self._context, self._pairs.cast.mentions, self._lemma_in(*kinds)
        head = mentions.heads
        above = np.where(c.labelled("pobj")[head], c.head[c.head[head]], c.head[head])
        return wanted[above] | wanted[c.left[mentions.first]]

    def _on_path(self, *kinds: str) -> Mask:
        wanted = self._lemma_in(*kinds)
        return self._pairs.passes(wanted) | wanted[self._pairs.collapsed.tops]

    def _lemma_in(self, *kinds: str) -> Mask:
        return np.append(self._lemmas.isin(*(lemma for kind in kinds for lemma in PAIR_WORDS[kind])), False)
