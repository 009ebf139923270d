"""The rows of `entities`, `events` and `arguments` as objects that point at one another."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from eti_core.parses import Parses
from eti_core.parses.rows import rows_named


@dataclass(eq=False, slots=True)
class Node:
    """An entity, or an event with the words of its trigger."""

    type: str
    text: str
    first: int
    end: int
    """Its tokens in the batch."""


@dataclass(eq=False, slots=True)
class Event(Node):
    pmid: int
    id: int
    sentence_id: int
    negated: bool
    speculated: bool
    confidence: float
    roles: dict[str, list[Node]] = field(default_factory=dict)
    holders: list["Event"] = field(default_factory=list)
    """The events of which it is an argument."""

    def fillers(self, *roles: str) -> list[Node]:
        """What fills the first of these roles that the event has."""
        for role in roles:
            if role in self.roles:
                return self.roles[role]
        return []


def read_entities(parses: Parses) -> list[Node]:
    """An entity's text is its long form, where it has one."""
    texts = pc.coalesce(parses.entities["long_form"].cast(pa.string()), parses.entities["text"]).to_pylist()
    first, end = parses.entity_tokens
    return list(map(Node, parses.entity_types.tolist(), texts, first.tolist(), end.tolist()))


def read_events(
    parses: Parses, entities: Sequence[Node], triggers: pa.Table, events: pa.Table, arguments: pa.Table
) -> list[Event]:
    """In the order of `events`."""
    rows = rows_named(triggers, "trigger_id", events, "trigger_id")
    words = (
        triggers["text"].take(rows).to_pylist(),
        *(edge[rows].tolist() for edge in parses.locate_rows(triggers)),
    )
    rest = "pmid", "event_id", "sentence_id", "negated", "speculated", "confidence"
    graph = list(map(Event, events["type"].to_pylist(), *words, *(events[name].to_pylist() for name in rest)))
    # Corpora number the second filler of a role, as in `Theme2`.
    for role, row, entity, held in zip(
        pc.utf8_rtrim(arguments["role"], "0123456789").to_pylist(),
        rows_named(events, "event_id", arguments, "event_id").tolist(),
        rows_named(parses.entities, "entity_id", arguments, "entity_id").tolist(),
        rows_named(events, "event_id", arguments, "argument_event_id").tolist(),
        strict=True,
    ):
        graph[row].roles.setdefault(role, []).append(entities[entity] if held < 0 else graph[held])
        if held >= 0:
            graph[held].holders.append(graph[row])
    return graph
