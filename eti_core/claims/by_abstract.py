"""An abstract's claims as corpora label them: one relation for each pair of identifiers."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

from eti_core.claims.claim import BINDS
from eti_core.corpora.pubtator import RelationLine, format_record
from eti_core.corpora.standoff import AnnotatedText
from eti_core.documents import Mention

Row = Mapping[str, Any]
BIORED_TYPES = {1: "Positive_Correlation", -1: "Negative_Correlation", 0: "Association"}


class ClaimedText(NamedTuple):
    """A text, with its rows of `mentions` and `claims`."""

    text: AnnotatedText
    mentions: list[Row]
    claims: list[Row]

    @classmethod
    def of(cls, name: str, text: str, mentions: list[Row], claims: list[Row]) -> Self:
        concepts: dict[Mention, tuple[str, ...]] = {}
        for row in mentions:
            mention = Mention(row["start_char"], row["end_char"], row["type"])
            concepts[mention] = *concepts.get(mention, ()), *filter(None, [row["concept_id"]])
        return cls(AnnotatedText(name, text, sorted(concepts), [], concepts=concepts), mentions, claims)

    @property
    def asserted(self) -> list[Row]:
        """The claims that are not negated, the surest last."""
        return sorted((row for row in self.claims if not row["negated"]), key=lambda row: row["confidence"])


class Pair(NamedTuple):
    line: RelationLine
    confidence: float


def pairs_of(claims: Iterable[Row]) -> dict[frozenset[str], Pair]:
    """A pair's last claim gives its type, order and confidence. It is novel if any of its claims is."""
    pairs: dict[frozenset[str], Pair] = {}
    for claim in claims:
        subject, object = claim["subject_id"], claim["object_id"]
        if subject and object and subject != object:
            key = frozenset((subject, object))
            type = "Bind" if claim["predicate"] == BINDS else BIORED_TYPES[claim["sign"]]
            novel = claim["novel"] or (key in pairs and pairs[key].line.novel)
            pairs[key] = Pair(RelationLine(type, subject, object, novel), claim["confidence"])
    return pairs


def format_claimed(texts: Iterable[ClaimedText]) -> str:
    """A PubTator file, in which each record's surest relation comes first."""
    records = []
    for text in texts:
        pairs = sorted(pairs_of(text.asserted).values(), key=lambda pair: -pair.confidence)
        records.append(format_record(text.text, [pair.line for pair in pairs]))
    return "".join(records)
