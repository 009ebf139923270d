"""The main findings on the two sides of each connective."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain, product
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eti_core.discourse.clauses import Clauses, Side
from eti_core.events.relations.effects import Graph
from eti_core.events.relations.event_graph import Event
from eti_core.learning.arrays import Indices, Mask
from eti_core.parses import Parses
from eti_core.tables import EVENT_LINKS

MIN_CONNECTIVE_CONFIDENCE = 0.5
MIN_EVENT_CONFIDENCE = 0.4
# The items of a list score alike. An event far below its trigger's best is a rival reading of the same words.
MIN_SHARE_OF_BEST = 0.8
# A list on each side would otherwise give thousands of pairs. The most confident events are kept.
MAX_EVENTS_PER_SIDE = 4
PROCEDURE = "Planned_process"
# A procedure can be a finding's cause, means or occasion, but is not compared with one or added to it.
SENSES_WITH_PROCEDURES = ("Cause", "Circumstance", "Condition", "Purpose", "Temporal")

Spans = tuple[range, ...]


class _Connective(NamedTuple):
    tokens: range
    sense: str
    arg1: Spans
    arg2: Spans


def link_events(
    parses: Parses, connectives: pa.Table, triggers: pa.Table, events: pa.Table, arguments: pa.Table
) -> pa.Table:
    """The rows of `event_links`: the main finding of Arg1, paired with that of Arg2."""
    if "sense" not in connectives.column_names or not len(events):
        return EVENT_LINKS.empty
    by_token = _events_by_token(parses, Graph.of(parses, triggers, events, arguments).events)
    is_wanted, tokens = _is_reliable(parses, connectives), np.sort(np.fromiter(by_token, np.int64))
    for column in ("arg1_spans", "arg2_spans"):
        rows, first, end = _spans(parses, connectives, column)
        is_wanted &= (
            np.bincount(rows, tokens.searchsorted(end) - tokens.searchsorted(first), len(is_wanted)) > 0
        )
    connectives, linker = connectives.filter(is_wanted), _Linker(parses, by_token)
    links = [
        (row, first.id, second.id)
        for row, connective in enumerate(_in_tokens(parses, connectives))
        for first, second in linker.pairs(connective)
    ]
    rows, arg1, arg2 = np.array(sorted(links), np.int32).reshape(-1, 3).T
    shared = {name: connectives[name].take(rows) for name in ("pmid", "connective_id", "sense", "subsense")}
    return EVENT_LINKS.of({**shared, "arg1_event_id": arg1, "arg2_event_id": arg2})


class _Linker:
    def __init__(self, parses: Parses, events: dict[int, list[Event]]) -> None:
        clauses = Clauses(parses)
        self._clauses, self._events, self._sentences = clauses, events, parses.sentence_rows
        # A sentence of any length may be the Arg1 of every connective in the next one.
        self._side = cache(lambda spans: clauses.side(frozenset(chain(*spans))))
        self._stated = cache(lambda side: list(clauses.statements(side, events)))

    def pairs(self, connective: _Connective) -> list[tuple[Event, Event]]:
        if not (sides := self._sides(connective)):
            return []
        firsts, seconds = (self._findings(side, connective) for side in sides)
        firsts, seconds = _best(_apart(firsts, seconds)), _best(_apart(seconds, firsts))
        return [pair for pair in product(firsts, seconds) if any(e.type != PROCEDURE for e in pair)]

    def _sides(self, connective: _Connective) -> tuple[Side, Side] | None:
        """The two arguments, if the tree bears them out."""
        first, second = self._side(connective.arg1), self._side(connective.arg2)
        if not first or not second or self._clauses.is_asked(second):
            return None
        heads, roles, tags = self._clauses.heads, self._clauses.roles, self._clauses.tags
        if self._sentences[first.head] != self._sentences[second.head]:
            # A connective in a later clause of its sentence points back to the first, and not beyond it.
            return (first, second) if self._clauses.opens_its_sentence(second) else None
        anchor = heads[second.head]
        while anchor in connective.tokens:
            anchor = heads[anchor]
        # In `A binds B and blocks C by cleaving it`, the means is that of `blocks` alone.
        if anchor in first.tokens and roles[anchor] == "conj" and tags[anchor].startswith("VB"):
            first = first._replace(head=anchor)
        return first, second

    def _findings(self, side: Side, connective: _Connective) -> list[Event]:
        """The events of the first word that states any: the connective is less often about later ones."""
        for token, denied in self._stated(side):
            if found := [
                event
                for event in self._outermost(token, connective)
                if (event.negated or not denied)
                and _is_telling(event, connective.sense)
                and self._fits_the_tree(event, side)
            ]:
                return found
        return []

    def _fits_the_tree(self, event: Event, side: Side) -> bool:
        """Whether the event's Theme is where the parse has it. If not, the event is often wrong."""
        clauses, token, themes = (
            self._clauses,
            event.end - 1,
            [theme.end - 1 for theme in event.fillers("Theme")],
        )
        if not themes or clauses.roles[token] == "amod":
            return True
        if clauses.is_noun(token):
            return not side.tokens.isdisjoint(themes)
        objects = clauses.children(token, side.tokens, "dobj", "nsubjpass")
        if not any(map(clauses.is_noun, objects)):
            return True
        return any(word in objects for theme in themes for word in clauses.above(theme))

    def _outermost(self, token: int, connective: _Connective) -> Iterator[Event]:
        """A Theme is only part of a finding, unless the connective itself, as `due to`, is what holds it."""
        heads, roles = self._clauses.heads, self._clauses.roles
        for event in self._events[token]:
            holders = [
                h for h in event.holders if event in h.fillers("Theme") and h.end - 1 not in connective.tokens
            ]
            # `Showed reduced growth` reports the reduction.
            yield from [h for h in holders if heads[h.end - 1] == token and roles[h.end - 1] == "amod"]
            if not holders:
                yield event


def _is_telling(event: Event, sense: str) -> bool:
    if event.type == PROCEDURE and not (event.roles and sense in SENSES_WITH_PROCEDURES):
        return False
    return event.confidence >= MIN_EVENT_CONFIDENCE


def _apart(events: list[Event], others: list[Event]) -> list[Event]:
    """The events that do not already hold the other side, at any depth, or share its trigger."""
    ends = {other.end for other in others}

    def reaches(event: Event) -> bool:
        held = (filler for filler in chain(*event.roles.values()) if isinstance(filler, Event))
        return event.end in ends or any(map(reaches, held))

    return [event for event in events if not reaches(event)]


def _best(events: list[Event]) -> list[Event]:
    # In `binds A but not B`, the finding is what is affirmed.
    events = [event for event in events if not event.negated] or events
    ranked = sorted(set(events), key=lambda event: (-event.confidence, event.id))[:MAX_EVENTS_PER_SIDE]
    return [event for event in ranked if event.confidence >= MIN_SHARE_OF_BEST * ranked[0].confidence]


def _is_reliable(parses: Parses, connectives: pa.Table) -> Mask:
    first, _ = parses.locate_rows(connectives)
    word = parses.words.map(str.lower).isin
    # `Not because` and `rather than by` say that the link does not hold.
    follows_denial = np.append(word("not", "than"), False)[parses.neighbours(-1)]
    opens_with_denial = word("not") & np.append(word("because", "due", "by"), False)[parses.neighbours(1)]
    is_denied = (follows_denial & word("because", "due", "by", "through", "via")) | opens_with_denial
    # `Finally` gets a temporal sense, but in an abstract it orders the telling.
    is_void = np.isin(first, np.flatnonzero(is_denied | word("finally")))
    # `In conclusion` sums up more than the one sentence that is its Arg1.
    sums_up = connectives["subsense"].to_numpy() == "Generalization"
    return ~is_void & ~sums_up & (connectives["confidence"].to_numpy() >= MIN_CONNECTIVE_CONFIDENCE)


def _spans(parses: Parses, connectives: pa.Table, column: str) -> tuple[Indices, Indices, Indices]:
    """The row, the first token and the end token of each span."""
    cells = connectives[column].combine_chunks()
    rows, parts = pc.list_parent_indices(cells).to_numpy(), cells.flatten()
    edges = (parts.field(name).to_numpy() for name in ("start_char", "end_char"))
    return rows, *parses.locate(connectives["pmid"].to_numpy()[rows], *edges)


def _in_tokens(parses: Parses, connectives: pa.Table) -> Iterator[_Connective]:
    def spans(column: str) -> list[Spans]:
        found: list[Spans] = [()] * len(connectives)
        for row, first, end in np.transpose(_spans(parses, connectives, column)).tolist():
            found[row] += (range(first, end),)
        return found

    tokens = map(range, *parses.locate_rows(connectives))
    return map(
        _Connective, tokens, connectives["sense"].to_pylist(), spans("arg1_spans"), spans("arg2_spans")
    )


def _events_by_token(parses: Parses, events: list[Event]) -> dict[int, list[Event]]:
    """The events whose trigger has each token, since any word of `up-regulated` may be the head."""
    # `LPS-induced` describes a noun, whatever the parser makes of it.
    follows_hyphen = np.append(parses.lemmas.isin("-"), False)[parses.neighbours(-1)]
    describes, by_token = (follows_hyphen & parses.tags.isin("VBN", "VBD", "VBG")).data, defaultdict(list)
    for event in events:
        if not describes[event.first]:
            for token in range(event.first, event.end):
                by_token[token].append(event)
    return dict(by_token)
