"""All that the earlier layers know of a batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from eti_core.claims.claim import Named
from eti_core.claims.ties import Ties
from eti_core.documents import Document
from eti_core.events.relations.effects import Graph
from eti_core.events.relations.tokens import Tokens
from eti_core.parses import Parses
from eti_core.parses.batch import Batch
from eti_core.parses.rows import in_order, rows_named
from eti_core.tables import ARGUMENTS, EVENTS, MENTIONS, TRIGGERS, rows_of

_UNCHANGING = pa.array(["Planned_process", "Binding"])


@dataclass(frozen=True, eq=False)
class Evidence:
    documents: Sequence[Document]
    parses: Parses
    mention_rows: pa.Table
    triggers: pa.Table
    events: pa.Table
    arguments: pa.Table

    @classmethod
    def of(cls, batch: Batch) -> Self:
        return cls(
            batch.documents, batch.parses, *(batch[t] for t in (MENTIONS, TRIGGERS, EVENTS, ARGUMENTS))
        )

    @cached_property
    def graph(self) -> Graph:
        return Graph.of(self.parses, self.triggers, self.events, self.arguments)

    @property
    def tokens(self) -> Tokens:
        return self.graph.wording.tokens

    @cached_property
    def changed(self) -> set[tuple[int, int | None]]:
        """The `pmid` and `entity_id` of all that an event makes, moves, breaks down or regulates."""
        types = self.events["type"].take(rows_named(self.events, "event_id", self.arguments, "event_id"))
        is_changed = pc.and_not(pc.equal(self.arguments["role"], "Theme"), pc.is_in(types, _UNCHANGING))
        return set(
            rows_of(
                self.arguments.select(["pmid", "entity_id"]).filter(is_changed).drop_null(),
                "pmid",
                "entity_id",
            )
        )

    @cached_property
    def mentions(self) -> list[Named]:
        """In the order of the text."""
        rows, entities = in_order(self.mention_rows, "mention_id"), self.parses.entities
        named = rows_named(entities, "entity_id", rows, "entity_id")
        long_forms = entities["long_form"].cast(pa.string()).take(pa.array(named, mask=named < 0))
        columns = (
            *rows.select(["pmid", "mention_id", "sentence_id"]).columns,
            *map(pa.array, self.parses.locate_rows(rows)),
            rows["type"],
            rows["concept_id"],
            pc.coalesce(rows["concept_name"], long_forms, rows["text"]),
            rows["entity_id"],
            rows["confidence"],
        )
        return list(map(Named._make, zip(*(column.to_pylist() for column in columns), strict=True)))

    @cached_property
    def ties(self) -> Ties:
        return Ties(self.tokens)
