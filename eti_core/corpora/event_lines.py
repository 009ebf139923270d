"""The lines of BioNLP standoff that refer to others by id: events, their modifications, and `Equiv`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from string import digits
from typing import NamedTuple

MODIFICATIONS = ("Negation", "Speculation")


class EventLine(NamedTuple):
    id: str
    trigger: str
    # Each role, without the number that tells `Theme2` from `Theme`, and the id of what fills it.
    arguments: tuple[tuple[str, str], ...] = ()
    negated: bool = False
    speculated: bool = False
    # The files have no place for this.
    confidence: float = 1.0


def read_events(lines: Sequence[str]) -> list[EventLine]:
    """Ids are not checked here, since a corpus serves for entities and triggers even if they dangle."""
    # The shared tasks give a modification an id in M, and brat one in A.
    modified = {tuple(line.split()[1:3]) for line in lines if line.startswith(("M", "A"))}
    events = []
    for id, *fields in (line.split() for line in lines if line.startswith("E")):
        (_, _, trigger), *arguments = (field.rpartition(":") for field in fields or [""])
        roles = tuple((role.rstrip(digits) or role, filler) for role, _, filler in arguments)
        events.append(EventLine(id, trigger, roles, *((name, id) in modified for name in MODIFICATIONS)))
    return events


def read_equivalents(lines: Iterable[str]) -> list[list[str]]:
    return [fields[2:] for fields in map(str.split, lines) if fields[:2] == ["*", "Equiv"]]


def format_events(events: Sequence[EventLine], trigger_types: Mapping[str, str]) -> str:
    lines, modified = [], []
    for event in events:
        fields, seen = [f"{trigger_types[event.trigger]}:{event.trigger}"], Counter[str]()
        for role, filler in event.arguments:
            seen[role] += 1
            fields.append(f"{role}{seen[role] if seen[role] > 1 else ''}:{filler}")
        lines.append(f"{event.id}\t{' '.join(fields)}\n")
        flags = zip(MODIFICATIONS, (event.negated, event.speculated), strict=True)
        modified += [f"{name} {event.id}" for name, flag in flags if flag]
    return "".join([*lines, *(f"M{number}\t{body}\n" for number, body in enumerate(modified, start=1))])
