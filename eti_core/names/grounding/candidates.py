"""The concepts that a name may mean, and the evidence for each that needs no context."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby, islice
from math import log1p
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from eti_core.learning.arrays import Floats
from eti_core.names.grounding.knowledge import Knowledge
from eti_core.names.grounding.lookup import CACHE, OUTSIDE_MESH, Lookup, suits
from eti_core.names.grounding.nearby import Near, NearIndex
from eti_core.names.grounding.spelling import (
    MAX_WORDS,
    Bag,
    bag_of,
    exact_key,
    is_short_form,
    respellings,
    stretches,
    symbols_within,
)
from eti_core.names.grounding.usage import short_key, words_in
from eti_core.vocabulary.keys import casing, key
from eti_core.vocabulary.model import KINDS, Concept, Vocabulary

EVIDENCE = (
    *("trust", "likeness", "respelled", "affixed", "relabelled", "above", "any trust"),
    *(f"{source}{part}" for source in ("labelled", "labelled exactly", "defined") for part in ("", " share")),
    *("stretch", "stretch idleness", "stretch trust", "stretch head"),
    *(
        f"{index} {measure}"
        for index in ("near", "near labelled")
        for measure in ("score", "recall", "precision", "idleness", "agreement", "lead")
    ),
)
_COLUMNS = {name: column for column, name in enumerate(EVIDENCE)}
_SPACES = ("MESH:D", "MESH:C", "FPLX:", *OUTSIDE_MESH)

Query = tuple[str, str]
"""A name and its type."""
Clue = tuple[str, str, float]
"""An identifier, a kind of evidence and its strength."""


# Thousands of these two are cached. Tuples are smaller than sets, and less work for the garbage collector.
class Candidates(NamedTuple):
    concepts: tuple[Concept, ...]
    evidence: Floats  # (concepts, EVIDENCE)
    traits: tuple[float, ...]
    """Of the name itself."""
    bag: frozenset[str]
    plain: tuple[Concept, ...]
    """The concepts that have this very name."""


class Profile(NamedTuple):
    traits: tuple[float, ...]
    bag: Bag
    words: tuple[str, ...]
    topic: tuple[str, ...]
    papers: tuple[float, float]
    """How often labelled and unlabelled papers name it, as logarithms."""


class Finder:
    def __init__(self, knowledge: Knowledge, vocabulary: Vocabulary) -> None:
        self.knowledge, self.lookup = knowledge, Lookup(vocabulary, knowledge.lexicons)
        self._recent: dict[Query, Candidates] = {}
        self.profile = lru_cache(CACHE)(self._profile)
        self._labelled = {
            type: NearIndex.of((id, tuple(bag)) for id, bag in lexicon.phrases)
            for type, lexicon in knowledge.lexicons.items()
        }
        self._substitutes = {type: dict(known) for type, known in knowledge.substitutes.items()}
        for type, known in self._substitutes.items():
            for word, others in knowledge.lexicons[type].substitutes.items():
                known[word] = {**others, **known.get(word, {})}

    def candidates(self, queries: Iterable[Query]) -> dict[Query, Candidates]:
        """Those of the latest names are kept. The others are sought together."""
        kept = {query: self._recent.pop(query, None) for query in dict.fromkeys(queries)}
        new = self._sought([query for query, known in kept.items() if not known])
        found = {query: known or new[query] for query, known in kept.items()}
        self._recent |= found
        for query in list(islice(self._recent, max(len(self._recent) - CACHE, 0))):
            self._recent.pop(query, None)
        return found

    def _sought(self, queries: Sequence[Query]) -> dict[Query, Candidates]:
        bags = {query: bag_of(query[0]) for query in queries}
        clues, unknown = dict[Query, list[Clue]](), defaultdict[str, list[Query]](list)
        for query, bag in bags.items():
            name, type = query
            clues[query] = found = list(self._by_name(name, type))
            senses, counts = self.lookup.all_senses(name), self.lookup.counts(name, type)
            is_listed = any(s.type == type and not s.id.startswith(OUTSIDE_MESH) for s in senses)
            if not is_listed or (type == "Gene" and not counts):
                found += self._by_spelling(name, type)
            if not is_listed and sum(counts.values()) < 2:
                found += self._by_stretch(name, type)
                has_words = not is_short_form(name) or (type == "Gene" and len(bag) > 1)
                if has_words and type in self.knowledge.indexes and 0 < len(bag) <= MAX_WORDS + 2:
                    unknown[type].append(query)
        for type, of_type in unknown.items():
            for kind, index, count in (
                ("near", self.knowledge.indexes[type], 6),
                ("near labelled", self._labelled[type], 3),
            ):
                near = index.search([bags[query] for query in of_type], self._substitutes[type], count)
                for query, of_query in zip(of_type, near, strict=True):
                    clues[query] += self._by_words(of_query, kind, type)
        return {query: self._weighed(*query, bag, clues[query]) for query, bag in bags.items()}

    def _weighed(self, name: str, type: str, bag: Bag, clues: Iterable[Clue]) -> Candidates:
        rows: dict[Concept, list[float]] = {}
        for id, of_id in groupby(clues, itemgetter(0)):
            if (concept := self.lookup.concept(id)) and suits(concept.type, type):
                row = rows.setdefault(concept, [0.0] * len(EVIDENCE))
                for _, kind, strength in of_id:
                    if strength > row[column := _COLUMNS[kind]]:
                        row[column] = strength
        evidence = np.fromiter(chain.from_iterable(rows.values()), np.float32).reshape(-1, len(EVIDENCE))
        counts, trusts = self.lookup.counts(name, type), self.lookup.trusts(name, type)
        traits = (
            *(len(name), name.count(" "), casing(name), is_short_form(name), any(map(str.isdigit, name))),
            *(len(trusts), len({sense.id for sense in self.lookup.all_senses(name)}), sum(counts.values())),
            max((row[_COLUMNS["near score"]] for row in rows.values()), default=0),
            counts.get("", 0) / (sum(counts.values()) + 0.5),
            sum(self.knowledge.usage.meanings.get(short_key(name), {}).values()),
        )
        usual = self.lookup.usual(name, type)
        plain = tuple(concept for concept in rows if concept.id in trusts or concept.id == usual)
        return Candidates(tuple(rows), evidence, traits, frozenset(bag), plain)

    def _profile(self, concept: Concept, type: str) -> Profile:
        id, usage, words = concept.id, self.knowledge.usage, words_in(concept.name)
        return Profile(
            (*map(id.startswith, _SPACES), concept.type == type, len(words)),
            bag_of(concept.name),
            tuple(words),
            tuple(usage.topics.get(id, "").split()),
            (log1p(self.knowledge.lexicons[type].papers.get(id, 0)), log1p(usage.papers.get(id, 0))),
        )

    def _by_name(self, name: str, type: str) -> Iterator[Clue]:
        trusts = self.lookup.trusts(name, type)
        for sense in self.lookup.all_senses(name):
            if sense.id in trusts:
                yield sense.id, "trust", trusts[sense.id]
                yield sense.id, "any trust", trusts[sense.id]
                yield sense.id, "likeness", _likeness(name, sense.spelling)
                if sense.id.startswith(OUTSIDE_MESH):
                    yield from self._above(sense.id, 1)
        meanings = self.knowledge.usage.meanings.get(short_key(name), {})
        exactly = self.knowledge.lexicons[type].names.get(exact_key(name), {})
        for kind, counts in (
            ("labelled", self.lookup.counts(name, type)),
            ("labelled exactly", exactly),
            ("defined", meanings),
        ):
            total = sum(counts.values())
            for id, count in counts.items():
                if id and count > min(total / 50, 5):
                    yield id, kind, count
                    yield id, f"{kind} share", count / total

    def _by_spelling(self, name: str, type: str) -> Iterator[Clue]:
        bare = self.lookup.unaffixed(name) | symbols_within(name) if type == "Gene" else set()
        bare |= {form for rest in bare for form in respellings(rest)}
        for kind, forms in (("respelled", respellings(name)), ("affixed", bare)):
            for form in sorted(form for form in forms if key(form) != key(name)):
                for id, trust in self.lookup.trusts(form, type).items():
                    yield id, kind, trust
                    yield id, "any trust", trust
                yield from ((id, "relabelled", n) for id, n in self.lookup.counts(form, type).items() if id)

    def _by_stretch(self, name: str, type: str) -> Iterator[Clue]:
        for stretch, rest in stretches(name):
            if len(stretch) < 3:
                continue
            trusts = self.lookup.trusts(stretch, type)
            if usual := self.lookup.usual(stretch, type):
                trusts[usual] = len(KINDS)
            if not trusts:
                continue
            left_out = bag_of(rest)
            # With a locant or an isotope it is another substance: `2-OH-imipramine`.
            if type == "Chemical" and any(map(str.isdigit, left_out)):
                continue
            for id, trust in trusts.items():
                yield id, "stretch", len(stretch) / len(name)
                yield id, "stretch idleness", self.knowledge.lexicons[type].idleness(left_out)
                yield id, "stretch trust", trust
                yield id, "stretch head", name.endswith(stretch)

    def _by_words(self, found: Sequence[Near], kind: str, type: str) -> Iterator[Clue]:
        found = [near for near in found if type != "Chemical" or near.agreement == 2]
        for rank, near in enumerate(found):
            rival = found[rank == 0].score if len(found) > 1 else 0
            yield near.id, f"{kind} score", near.score
            yield near.id, f"{kind} recall", near.recall
            yield near.id, f"{kind} precision", near.precision
            yield near.id, f"{kind} idleness", self.knowledge.lexicons[type].idleness(near.missing)
            yield near.id, f"{kind} agreement", near.agreement
            yield near.id, f"{kind} lead", 1 + near.score - rival
            if rank < 2 and type != "Chemical":
                yield from self._above(near.id, near.score)

    def _above(self, id: str, strength: float) -> Iterator[Clue]:
        if (concept := self.lookup.concept(id)) and not id.startswith("MESH:D"):
            yield from ((parent, "above", strength) for parent in concept.parents[:4])


def _likeness(name: str, spelling: str) -> int:
    if name == spelling:
        return 4
    letters, others = ("".join(filter(str.isalnum, text)) for text in (name, spelling))
    return 1 + (letters.lower() == others.lower()) + (letters[1:] == others[1:])
