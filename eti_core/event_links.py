"""The events on the two sides of each connective."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from eti_core.event_graph import rows_of
from eti_core.parses import Parses

SCHEMA = pa.schema(
    {
        "pmid": pa.int64(),
        "connective_id": pa.int32(),
        **dict.fromkeys(["sense", "subsense"], pa.string()),
        **dict.fromkeys(["arg1_event_id", "arg2_event_id"], pa.int32()),
    }
)
# A list on each side would otherwise give thousands of pairs. The most confident events are kept.
MAX_EVENTS_PER_SIDE = 8


def link_events(
    parses: Parses, connectives: pa.Table, triggers: pa.Table, events: pa.Table, arguments: pa.Table
) -> pa.Table:
    """The rows of `event_links`: each top-level event with its trigger in Arg1, paired with each in Arg2."""
    if "sense" not in connectives.column_names or not len(events):
        return SCHEMA.empty_table()
    top_level = _top_level(triggers, events, arguments)
    sides = (_events_within(connectives, column, top_level) for column in ("arg1_spans", "arg2_spans"))
    links = [
        (row, first, second)
        for row, (firsts, seconds) in enumerate(zip(*sides, strict=True))
        for first in firsts
        for second in seconds
    ]
    rows, *ids = np.array(links, np.int32).reshape(-1, 3).T
    return pa.table([*connectives.select(SCHEMA.names[:4]).take(rows).columns, *ids], schema=SCHEMA)


def _top_level(
    triggers: pa.Table, events: pa.Table, arguments: pa.Table
) -> list[tuple[int, int, float, int]]:
    """The pmid, trigger's start, confidence and id of each event that is no other's argument, in order."""
    starts = {(pmid, id): start for pmid, id, start in rows_of(triggers, "pmid", "trigger_id", "start_char")}
    nested = set(rows_of(arguments, "pmid", "argument_event_id"))
    return sorted(
        (pmid, starts[pmid, trigger], confidence, id)
        for pmid, id, trigger, confidence in rows_of(events, "pmid", "event_id", "trigger_id", "confidence")
        if (pmid, id) not in nested
    )


def _events_within(
    connectives: pa.Table, column: str, events: list[tuple[int, int, float, int]]
) -> Iterator[list[int]]:
    for pmid, spans in rows_of(connectives, "pmid", column):
        ranked = sorted(
            (-confidence, id)
            for span in spans or ()
            for _, _, confidence, id in events[
                bisect_left(events, (pmid, span["start_char"])) : bisect_left(
                    events, (pmid, span["end_char"])
                )
            ]
        )
        yield sorted(id for _, id in ranked[:MAX_EVENTS_PER_SIDE])
