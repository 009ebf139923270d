"""The species, and the cells or the tissue, in which a claim was seen. A wrong one is worse than none."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

import pyarrow.compute as pc

from eti_core.claims.claim import Claim, Named
from eti_core.claims.evidence import Evidence
from eti_core.claims.ties import Tie
from eti_core.events.lexicon import NAME_WORDS
from eti_core.tables import rows_of

_PLACES = ("CellLine", "CellType", "Anatomy")
# A virus or a bacterium is more often the agent than the host. These are the usual animals of experiments.
_HOSTS = {
    f"NCBITaxon:{id}"
    for id in (9606, 10090, 10116, 9986, 9615, 10141, 9913, 9823, 9940, 9685, 10036, 9544, 9031, 7955, 7227)
}
_MAX_SAMPLE = 4

# Sets of identifiers. None stands for something that has no identifier.
Ids = defaultdict[int, set[str | None]]


class _Column:
    """The mentions of one kind, by the words that they say `where` of, and by document."""

    def __init__(self) -> None:
        self.attached, self.mentioned, self.used = Ids(set), Ids(set), Ids(set)

    def value(self, words: Iterable[int], pmid: int, may_borrow: bool) -> str | None:
        """The only one that is attached to these words, or else the abstract's only one."""
        ids = {id for token in words if token in self.attached for id in self.attached[token]}
        if not ids and may_borrow and len(self.mentioned[pmid]) == 1:
            ids = self.used[pmid]
        return next(iter(ids)) if len(ids) == 1 else None


class Settings:
    def __init__(self, evidence: Evidence, pmids: Container[int]) -> None:
        """For the claims of these documents."""
        self._tokens, self._species, self._places = evidence.tokens, _Column(), _Column()
        places = [m for m in evidence.mentions if m.type in _PLACES and m.pmid in pmids]
        species = [m for m in evidence.mentions if m.type == "Species" and m.pmid in pmids]
        self._placed = set[int]()
        self._names = {token for mention in places for token in range(mention.first, mention.end)}
        described = {self._add(m, self._species) for m in species} - {-1}
        lines = defaultdict[tuple[int, str], bool](bool)
        for mention in places:
            noun = self._add(mention, self._places)
            if mention.type == "CellLine":
                lines[mention.pmid, mention.key] |= noun in described or self._tokens.head(noun) in described
        # A cell line may be of any species, unless the text says `human A172 cells`.
        for (pmid, _), is_described in lines.items():
            if not is_described:
                self._species.mentioned[pmid].add(None)
        self._add_unknown_cells(evidence)

    def of(self, claim: Claim, tie: Tie) -> tuple[str | None, str | None]:
        """Its `species_id` and `context_id`."""
        if (pmid := claim.subject.pmid) not in self._placed:
            return None, None
        words, is_result = [*tie.words, *tie.frame()], self._is_result(tie)
        species = self._species.value(words, pmid, is_result)
        place = None if claim.object.type == "Disease" else self._places.value(words, pmid, is_result)
        # `Rats got the ACE inhibitor captopril` does not test it on their ACE.
        is_aside = (species or place) and tie.ligand() >= 0 and tie.is_description()
        return (None, None) if is_aside else (species, place)

    def _add(self, mention: Named, column: _Column) -> int:
        """Returns the head of its phrase."""
        id = mention.concept_id
        column.mentioned[mention.pmid].add(id)
        if (noun := self._noun(mention)) >= 0:
            anchors = [*self._anchors(noun, mention)]
            if anchors or id in _HOSTS:
                self._placed.add(mention.pmid)
            if anchors and (id in _HOSTS or mention.type in ("CellLine", "CellType")):
                column.used[mention.pmid].add(id)
            # `Treatment of mice with A`: the parser may put the mice on the path.
            for token in [noun, *anchors] if id in _HOSTS else anchors:
                column.attached[token].add(id)
        return noun

    def _add_unknown_cells(self, evidence: Evidence) -> None:
        """A name such as `PTEC` that has no mention is a rival to the cells that have one."""
        entities = evidence.parses.entities
        is_named = pc.and_(
            pc.equal(entities["type"], "Cell"), pc.match_substring_regex(entities["text"], r"[A-Z\d]{2}")
        )
        edges = (edge[is_named.to_numpy()].tolist() for edge in evidence.parses.entity_tokens)
        for (pmid,), first, end in zip(rows_of(entities.filter(is_named), "pmid"), *edges, strict=True):
            if self._names.isdisjoint(range(first, end)):
                self._places.mentioned[pmid].add(None)

    def _noun(self, mention: Named) -> int:
        """The head of `HeLa cells` or `rat liver slices`, or -1 for `T cell receptor` or `human IL-2`."""
        t = self._tokens
        noun = t.top(mention)
        for _ in range(_MAX_SAMPLE):
            if not t.modifies[noun]:
                return noun
            noun = t.head(noun)
            is_named = noun in self._names
            if is_named and mention.type != "Species" and mention.type != "CellLine":
                return -1  # `Liver macrophages` are macrophages.
            if not (is_named or NAME_WORDS["sample"].fullmatch(t.word(noun))):
                return -1
        return -1

    def _anchors(self, noun: int, mention: Named) -> Iterator[int]:
        """The words of which the phrase says where: `induced … in`, `secretion by`, `proliferation of`."""
        t = self._tokens
        for token in t.above(noun):
            if t.label(token) in ("conj", "appos", "prep"):
                continue
            if t.label(token) != "pobj":
                return
            word, anchor = t.word(t.head(token)), t.head(t.head(token))
            is_whose = word in ("of", "by", "from") and mention.type != "Anatomy" and not t.is_verb(anchor)
            if word in ("in", "within", "among") or is_whose:
                yield anchor
            # `In the liver of rats` and `in cultures of hepatocytes` go on.
            is_part = anchor in self._names and mention.type == "Species"
            if not (is_whose and (is_part or NAME_WORDS["sample"].fullmatch(t.word(anchor)))):
                return

    def _is_result(self, tie: Tie) -> bool:
        """Abstracts give their own results in the past tense, and what is known in the present."""
        t, top = self._tokens, tie.top
        if t.tag(top) == "VBN":
            return any(t.word(token) in ("was", "were") for token in t.before(top, 2))
        return t.tag(top) == "VBD"
