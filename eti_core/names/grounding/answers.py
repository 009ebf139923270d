"""The identifiers of a corpus, restated as the ones that grounding should give."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eti_core.corpora.standoff import AnnotatedText
from eti_core.documents import Mention
from eti_core.names.grounding.lexicon import Label
from eti_core.names.grounding.lookup import TRAINED_TYPES, Lookup, suits
from eti_core.names.grounding.readings import LONGEST_NAME
from eti_core.names.grounding.rules import means_amyloid_beta
from eti_core.vocabulary.model import AMYLOID_BETA

_SURE = ("curated", "symbol", "name")


class Answered(NamedTuple):
    paper: str
    text: str
    mentions: Sequence[Mention]
    answers: dict[Mention, frozenset[str]]
    """For the mentions that teach something. An empty one means that no concept fits."""

    def labels(self) -> Iterator[Label]:
        for (start, end, type, _), ids in self.answers.items():
            yield Label(self.paper, self.text[start:end], type, ids)


def answered(corpus: Sequence[AnnotatedText], lookup: Lookup) -> Iterator[Answered]:
    """A mention with no identifier has no concept only if its corpus gives most of that type one."""
    balance = Counter[str]()
    for text in corpus:
        for mention, ids in text.concepts.items():
            balance[mention.type] += 1 if ids else -1
    types = {type for type in TRAINED_TYPES if balance[type] > 0}
    for text in corpus:
        names = {m: text.text[m.start : m.end] for m in text.concepts if m.end - m.start <= LONGEST_NAME}
        given = {m: _answer(name, m.type, text.concepts[m], lookup) for m, name in names.items()}
        if answers := {m: frozenset(ids) for m, ids in given.items() if ids is not None and m.type in types}:
            yield Answered(text.name, text.text, text.entities, answers)


def _answer(name: str, type: str, ids: Sequence[str], lookup: Lookup) -> set[str] | None:
    if means_amyloid_beta(name, type, lookup):
        return {AMYLOID_BETA}
    known = {concept.id for concept in map(lookup.concept, ids) if concept and suits(concept.type, type)}
    if ids and not known:
        return None
    senses = lookup.senses(name, type)
    official = {sense.id for sense in senses if sense.kind in ("symbol", "name")}
    if type == "Gene" and not ids and senses and senses[0].id.startswith("HGNC:") and senses[0].kind in _SURE:
        return None  # It was taken for a family, as `albumin` may be.
    if type == "Disease" and " " in name:
        # The corpora are older than some of MeSH's headings, such as Cognitive Dysfunction.
        return {id for id in official if id.startswith("MESH:D")} or known
    if type == "Gene" and known.isdisjoint(official):
        # They give a family's name the identifiers of some of its members, or none.
        families = {sense.id for sense in senses if sense.id.startswith("FPLX:")}
        above = {family for family in families if any(family in lookup.ancestors(id) for id in known)}
        return above or (known.isdisjoint(sense.id for sense in senses) and families) or known
    return known
