"""A claim, and the two mentions that it is about."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from eti_core.learning.arrays import number_within
from eti_core.tables import CLAIMS

REGULATES, BINDS, METABOLISES = "regulates", "binds", "metabolises"
TREATS, CAUSES, ASSOCIATED = "treats", "causes", "associated_with"
SYMMETRIC = (BINDS, ASSOCIATED)


class Named(NamedTuple):
    """A row of `mentions`, with its tokens in the batch."""

    pmid: int
    id: int
    sentence_id: int
    first: int
    end: int
    type: str
    concept_id: str | None
    name: str
    """The concept's name, or else the mention's long form or text."""
    entity_id: int | None
    confidence: float

    @property
    def key(self) -> str:
        """What the mentions of one thing share."""
        return self.concept_id or self.name.lower()


class Claim(NamedTuple):
    subject: Named
    predicate: str
    sign: int
    object: Named
    confidence: float
    aspect: str | None = None
    site: str | None = None
    direct: bool = False
    negated: bool = False
    speculated: bool = False
    novel: bool = False
    species_id: str | None = None
    context_id: str | None = None
    event_id: int | None = None

    @property
    def sentence_id(self) -> int:
        return max(self.subject.sentence_id, self.object.sentence_id)

    def in_order(self) -> "Claim":
        """A symmetric claim has a disease last, and otherwise goes by identifier."""
        if self.predicate not in SYMMETRIC or _rank(self.subject) <= _rank(self.object):
            return self
        return self._replace(subject=self.object, object=self.subject)


def _rank(end: Named) -> tuple[bool, str]:
    return end.type == "Disease", end.key


def claim_table(claims: Iterable[Claim]) -> pa.Table:
    """The rows of `claims`, numbered in the order of the text."""
    if not (ordered := sorted(map(Claim.in_order, claims), key=_place)):
        return CLAIMS.empty
    columns: dict[str, Any] = dict(zip(Claim._fields, zip(*ordered, strict=True), strict=True))
    for side in ("subject", "object"):
        ends = dict(zip(Named._fields, zip(*columns.pop(side), strict=True), strict=True))
        for column, field in (("mention_id", "id"), ("id", "concept_id"), ("name", "name"), ("type", "type")):
            columns[f"{side}_{column}"] = ends[field]
    pmids, sentences = np.array(ends["pmid"], np.int64), [claim.sentence_id for claim in ordered]
    return CLAIMS.of(columns | {"pmid": pmids, "claim_id": number_within(pmids), "sentence_id": sentences})


def _place(c: Claim) -> tuple[int | str, ...]:
    return c.subject.pmid, c.sentence_id, c.subject.id, c.object.id, c.predicate, c.aspect or "", c.sign
