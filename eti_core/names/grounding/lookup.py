"""What the vocabulary and the labelled corpora say of a name as it stands."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from eti_core.names.grounding.lexicon import Lexicon
from eti_core.names.grounding.spelling import is_short_form, respellings, without_affix
from eti_core.vocabulary.keys import key
from eti_core.vocabulary.model import KINDS, Affix, Sense, Vocabulary

TRAINED_TYPES = ("Gene", "Disease", "Chemical", "Species", "CellLine")
OUTSIDE_MESH = ("MONDO:", "CHEBI:")
"""The corpora use MeSH alone, so they teach nothing about these."""
CACHE = 1 << 14
_MOST_SENSES = 12
_TRUSTS = {kind: len(KINDS) - rank for rank, kind in enumerate(KINDS)}
_PROTEINS = {"Gene", "Chemical"}
"""A peptide such as insulin is tagged as either."""


def suits(concept_type: str, mention_type: str) -> bool:
    return concept_type == mention_type or (concept_type in _PROTEINS and mention_type in _PROTEINS)


class Lookup:
    def __init__(self, vocabulary: Vocabulary, lexicons: Mapping[str, Lexicon]) -> None:
        self.lexicons = lexicons
        self.all_senses = lru_cache(2 * CACHE)(lambda name: tuple(vocabulary.senses(name)))
        self.senses = lru_cache(CACHE)(self._senses)
        self.concept = lru_cache(2 * CACHE)(vocabulary.concept)
        self.ancestors = lru_cache(CACHE // 4)(self._ancestors)
        self.bare = lru_cache(CACHE)(self._bare)
        self.usual_type = lru_cache(CACHE)(self._usual_type)
        self._affixes: defaultdict[tuple[str, str], list[Affix]] = defaultdict(list)
        for affix in vocabulary.affixes:
            self._affixes[(affix.prefix[0], "") if affix.prefix else ("", affix.suffix[-1:])].append(affix)

    def trusts(self, name: str, type: str) -> dict[str, int]:
        """The vocabulary's concepts with this name, and how far each is trusted, from 1 up."""
        if not self.all_senses(name):
            return {}
        return {sense.id: _TRUSTS[sense.kind] for sense in reversed(self.senses(name, type)[:_MOST_SENSES])}

    def unaffixed(self, name: str) -> set[str]:
        fitting = self._affixes.get((name[:1], ""), []) + self._affixes.get(("", name[-1:]), [])
        return without_affix(name, fitting)

    def counts(self, name: str, type: str) -> dict[str, float]:
        """The labelled papers in which the name means each concept."""
        return self.lexicons[type].names.get(key(name), {})

    def usual(self, name: str, type: str) -> str:
        """What it means in most of them, or the empty identifier."""
        if not (counts := self.counts(name, type)):
            return ""
        best = max(counts, key=counts.__getitem__)
        return best if 2 * counts[best] > sum(counts.values()) else ""

    def is_known(self, name: str, type: str) -> bool:
        def has(form: str) -> bool:
            return bool(self.trusts(form, type) or self.counts(form, type))

        return has(name) or (type == "Gene" and any(map(has, respellings(name))))

    def _usual_type(self, name: str, type: str) -> str:
        """The other of Gene and Chemical, if only that has the name and the corpora do not disagree."""
        if type not in _PROTEINS or len(name) < 4:
            return type
        [other] = _PROTEINS - {type}
        if {sense.type for sense in self.senses(name, type)} != {other}:
            return type
        # MeSH has classes of proteins, such as cytokines, so a gene's mention needs more to change.
        own, others = (sum(self.counts(name, t).values()) for t in (type, other))
        wins_ties = other == "Gene" and not is_short_form(name)
        return other if others > own or (others == own and wins_ties) else type

    def _senses(self, name: str, type: str) -> tuple[Sense, ...]:
        return tuple(sense for sense in self.all_senses(name) if suits(sense.type, type))

    def _bare(self, name: str) -> str:
        """A gene's name without its affix, unless the whole is known as something else."""
        if not self.all_senses(name):
            usual = self.usual(name, "Gene")
            for rest in sorted(self.unaffixed(name), key=lambda rest: (-len(rest), rest)):
                genes = {sense.id for sense in self.all_senses(rest) if sense.type == "Gene"}
                if genes and (not usual or genes & {usual, *self.ancestors(usual)}):
                    return rest
        return name

    def _ancestors(self, id: str) -> set[str]:
        found, level = set[str](), {id}
        while level := {up for c in map(self.concept, level) if c for up in c.parents} - found:
            found |= level
        return found
