"""How the pages arrange a concept's statements, and what they call each kind."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from eti_core.claims.claim import ASSOCIATED, BINDS, CAUSES, METABOLISES, REGULATES, TREATS
from etl.pages import labels
from etl.site.answers import ConceptAnswer, Ranking, Sentence
from etl.site.questions import ANY_AMOUNT, ListQuestion

CHANGES = {1: "increases", -1: "decreases", 0: "regulates", None: "regulates"}
UNDIRECTED = {BINDS: "What binds {}", ASSOCIATED: "What is associated with {}"}
ASSOCIATES = {"Anatomy": "anatomy", "Process": "processes", "Species": "species"}
"""The other plurals are regular."""
MEDICAL, ACTED_ON, ACTING, PARTNERS = "medical", "acted-on", "acting", "partners"
FIRST = {"Disease": (MEDICAL, PARTNERS), "Chemical": (MEDICAL, ACTING)}
"""The chapters with which a type's page opens."""


@dataclass(frozen=True)
class Card:
    heading: str
    ranking: Ranking
    starts_row: bool
    """What raises an aspect is followed by what lowers it, and so they should stand side by side."""


@dataclass(frozen=True)
class Chapter:
    id: str
    heading: str
    cards: list[Card]


def heading(name: str, kind: Ranking | ListQuestion) -> str:
    """Such as `What increases the phosphorylation of MAPT`."""
    predicate, aspect = kind.predicate, None if kind.aspect == ANY_AMOUNT else kind.aspect
    if predicate == ASSOCIATED and kind.type:
        plural = ASSOCIATES.get(kind.type, f"{labels.concept_type(kind.type)}s")
        return f"{plural.capitalize()} associated with {name}"
    if predicate in UNDIRECTED:
        return UNDIRECTED[str(predicate)].format(name)
    if not (predicate and kind.role):
        return f"Statements about {name}"
    verb = CHANGES[kind.sign] if predicate == REGULATES else predicate
    unclear = ", direction unclear" if predicate == REGULATES and kind.sign == 0 else ""
    if kind.role == "object":
        return f"What {verb} {f'the {aspect} of ' if aspect else ''}{name}{unclear}"
    return f"{f'Whose {aspect}' if aspect else 'What'} {name} {verb}{unclear}"


def chapters(answer: ConceptAnswer) -> list[Chapter]:
    name, type = answer.concept.name, answer.concept.type
    headings = {
        ACTED_ON: f"What acts on {name}",
        ACTING: f"What {name} acts on",
        MEDICAL: "Drugs, causes and related diseases" if type == "Disease" else "Diseases",
        PARTNERS: "Partners and associations",
    }
    headings = {id: headings[id] for id in FIRST.get(type, ())} | headings
    found = {id: [ranking for ranking in answer.rankings if _chapter_of(ranking) == id] for id in headings}
    return [Chapter(id, headings[id], _cards(name, found[id])) for id in headings if found[id]]


def pieces(sentence: Sentence) -> Iterator[tuple[str, list[str]]]:
    """Each stretch of its text, and the ends of the claim that it belongs to. The two may overlap."""
    cuts = {0, len(sentence.text), *(at for mark in sentence.marks for at in (mark.start, mark.end))}
    for start, end in pairwise(sorted(cuts)):
        yield sentence.text[start:end], [m.end_of for m in sentence.marks if m.start <= start < m.end]


def _chapter_of(ranking: Ranking) -> str:
    if ranking.predicate in (TREATS, CAUSES) or ranking.type == "Disease":
        return MEDICAL
    if ranking.predicate in (REGULATES, METABOLISES):
        return ACTED_ON if ranking.role == "object" else ACTING
    return PARTNERS


def _cards(name: str, rankings: list[Ranking]) -> list[Card]:
    def family(ranking: Ranking) -> tuple[str, ...]:
        return ranking.predicate, ranking.role or "", ranking.aspect or "", ranking.type or ""

    papers, sizes = Counter[tuple[str, ...]](), Counter(map(family, rankings))
    for ranking in rankings:
        papers[family(ranking)] += ranking.papers
    ordered = sorted(rankings, key=lambda r: (-papers[family(r)], family(r), list(CHANGES).index(r.sign)))
    firsts = {family(ranking): ranking for ranking in reversed(ordered)}
    return [Card(heading(name, r), r, r is firsts[family(r)] and sizes[family(r)] > 1) for r in ordered]
