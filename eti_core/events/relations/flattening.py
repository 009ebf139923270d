"""Regulations, and reactions by an enzyme, flattened to subject, sign, object and process."""

import pyarrow as pa

from eti_core.events.relations.effects import Effect, Graph
from eti_core.parses import Parses
from eti_core.tables import RELATIONS


def flatten_regulations(
    parses: Parses, triggers: pa.Table, events: pa.Table, arguments: pa.Table
) -> pa.Table:
    """The rows of `relations`. docs/relations.md gives the rules."""
    if not len(events):
        return RELATIONS.empty
    graph = Graph.of(parses, triggers, events, arguments)
    rows = dict.fromkeys(_row(effect) for event in graph.events for effect in graph.effects(event))
    columns = zip(RELATIONS.schema.names, zip(*rows, strict=True), strict=False)
    return RELATIONS.of(dict(columns)) if rows else RELATIONS.empty


def _row(effect: Effect) -> tuple[object, ...]:
    event, subject, object, sign, negated, speculated = effect
    return (
        *(event.pmid, event.id, event.sentence_id),
        *((subject.name, subject.type) if subject else (None, None)),
        *(sign, object.name, object.type, object.process, negated, speculated, event.confidence),
    )
