"""What each event says that one thing does to another. `relations` and `claims` both derive from this."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

import pyarrow as pa

from eti_core.events.relations.ends import PRODUCTION, End, Path, claimed_objects, subjects
from eti_core.events.relations.event_graph import Event, read_entities, read_events
from eti_core.events.relations.genotypes import lacking_gene
from eti_core.events.relations.polarity import REACTION_TYPES, is_catalysis, is_denied, is_regulation
from eti_core.events.relations.tokens import Tokens
from eti_core.events.relations.wording import Wording
from eti_core.parses import Parses

_NO_PATH = Path()


class Effect(NamedTuple):
    event: Event
    subject: End | None
    object: End
    sign: int
    negated: bool
    speculated: bool

    @classmethod
    def of(cls, event: Event, subject: End | None, object: End) -> "Effect":
        one, other = subject.path if subject else _NO_PATH, object.path
        flags = one.negated or other.negated, one.speculated or other.speculated
        return cls(event, subject, object, one.sign * other.sign, *flags)


class Graph:
    """A batch's events, with some of the model's faults mended: a Cause that is wrong or missed."""

    def __init__(self, parses: Parses, _entities: pa.Table, *tables: pa.Table) -> None:
        entities = read_entities(parses)
        self.events, self.wording = read_events(parses, entities, *tables), Wording(Tokens(parses, entities))
        self._effects: dict[Event, list[Effect]] = {}
        _mend(self.events, self.wording)

    @classmethod
    def of(cls, parses: Parses, triggers: pa.Table, events: pa.Table, arguments: pa.Table) -> Self:
        """Whoever gives the same tables gets the same graph."""
        return parses.once(cls, parses.entities, triggers, events, arguments)

    def effects(self, event: Event) -> list[Effect]:
        """One for each subject and object of a regulation or of an enzyme's reaction."""
        if event not in self._effects:
            self._effects[event] = list(_effects(event, self.wording))
        return self._effects[event]


def _mend(events: Iterable[Event], wording: Wording) -> None:
    for event in events:
        if is_regulation(event) and wording.is_backwards(event):
            swapped = {"Cause": "Theme", "Theme": "Cause"}
            event.roles = {swapped.get(role, role): fillers for role, fillers in event.roles.items()}
        elif is_regulation(event) and event.holders and wording.is_earlier_state(event):
            event.roles.pop("Cause", None)
        elif is_regulation(event) and "Cause" not in event.roles and (gene := lacking_gene(event, wording)):
            event.roles["Cause"] = [gene]
        elif event.type in REACTION_TYPES and "Cause" not in event.roles and (enzyme := wording.agent(event)):
            event.roles["Cause"] = [enzyme]


def _effects(event: Event, wording: Wording) -> Iterator[Effect]:
    if not (is_regulation(event) or is_catalysis(event)) or not (start := _standing(event, wording)):
        return
    if not (objects := list(claimed_objects(event, start, wording))):
        return
    counted = Path(triggers=tuple(range(event.first, event.end)))
    found = [end for cause in event.fillers("Cause") for end in subjects(cause, counted, wording)]
    if not found:
        yield from (Effect.of(event, None, object) for object in objects)
    for subject in found:
        for object in objects:
            if subject.name == object.name and object.process in (None, *PRODUCTION):
                continue  # `VEGF knockdown reduced VEGF expression` only says that the knockdown worked.
            if {*subject.path.triggers} & {*object.path.triggers} > {*counted.triggers}:
                continue  # One event is on both sides.
            yield Effect.of(event, subject, object)


def _standing(event: Event, wording: Wording) -> Path | None:
    """How firmly the text claims an event on its own, if it does."""
    if wording.is_part_of_name(event):
        return None
    if "Cause" not in event.roles:
        # `Endostatin blocked the induction of VEGF` does not say that VEGF is induced.
        return None if event.holders or _is_stated_within(event) else Path()
    causes = event.roles["Cause"]
    sharing = [outer for outer in event.holders if not {*causes}.isdisjoint(outer.fillers("Cause"))]
    is_given = wording.is_presupposed(event) and all(outer.first != event.first for outer in event.holders)
    if is_given and (not sharing or wording.is_hyphenated(event)):
        return Path()
    if any(is_regulation(outer) and event in outer.fillers("Theme") for outer in sharing):
        return None  # The outer event says what this Cause does.
    above = set(event.holders)
    while further := {holder for outer in above for holder in outer.holders} - above:
        above |= further
    if any(is_denied(outer) and outer.first != event.first for outer in above):
        return None
    return Path(negated=any(map(is_denied, above)), speculated=any(outer.speculated for outer in above))


def _is_stated_within(event: Event) -> bool:
    """Whether its word is also the trigger of a modification that has the Cause."""
    inner = [theme for theme in event.fillers("Theme") if isinstance(theme, Event)]
    return any(theme.first == event.first and is_catalysis(theme) for theme in inner)
