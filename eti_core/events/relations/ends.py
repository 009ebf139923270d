"""The two ends of a claim: from a regulation down to what acts, and to what is acted on."""

from collections.abc import Iterator
from typing import NamedTuple

from eti_core.events.lexicon import says
from eti_core.events.relations.affixes import affix_beside, is_affix, without_affix
from eti_core.events.relations.event_graph import Event, Node
from eti_core.events.relations.polarity import (
    MUTATION,
    is_catalysis,
    is_denied,
    is_harm,
    is_loss,
    is_regulation,
    is_survival,
    reaction_of,
)
from eti_core.events.relations.treatments import RECIPIENTS, agents_of, is_treatment
from eti_core.events.relations.wording import Wording
from eti_core.events.scheme import GENE

# What these do, their Theme does: `VEGF overexpression increased growth` is a claim about VEGF.
PRODUCTION = {"Gene_expression", "Transcription", "Translation", "Synthesis"}


class Path(NamedTuple):
    """What the events on the way from a regulation down to one end of a claim add up to."""

    sign: int = 1
    negated: bool = False
    speculated: bool = False
    triggers: tuple[int, ...] = ()
    # Whether the last of them is a loss, such as `knockdown`.
    is_lost: bool = False
    events: tuple[Event, ...] = ()
    # Whether a word at the entity, for which no event stands, has turned the sign.
    is_turned: bool = False

    def through(self, event: Event, sign: int = 1) -> "Path":
        return Path(
            self.sign * sign,
            self.negated or is_denied(event),
            self.speculated or event.speculated,
            (*self.triggers, *range(event.first, event.end)),
            sign < 0 and (is_loss(event) or not is_regulation(event)),
            (*self.events, event),
        )

    def times_word(self, sign: int) -> "Path":
        """With a word at the entity. `siFOXM1 knockdown` and `inhibition or deletion of A` lower it once."""
        if self.is_lost and sign < 0:
            return self
        return self._replace(sign=self.sign * sign, is_turned=sign < 0)


class End(NamedTuple):
    """A subject or an object."""

    path: Path
    node: Node
    """An entity, or an event that stands for itself."""
    name: str
    type: str
    process: str | None = None
    """The type of what befalls an object. The last event of the path states it."""
    phrase_end: int = 0
    """The end token of a longer phrase that is meant, such as `tau toxicity`."""


def claimed_objects(event: Event, path: Path, wording: Wording) -> Iterator[End]:
    """What a regulation or an enzyme's modification acts on. The paths include the event itself."""
    if not is_regulation(event):
        yield from _processes(event, path.through(event))
        return
    path = path.through(event, _sign(event, path, wording) or 0)
    for theme in event.fillers("Theme"):
        if not isinstance(theme, Event) and (reaction := reaction_of(event)):
            yield End(path, theme, theme.text, theme.type, reaction)
        else:
            yield from _objects(theme, path, wording)


def subjects(node: Node, path: Path, wording: Wording) -> Iterator[End]:
    """What a Cause stands for."""
    # `Inhibition of VEGFR2 by SU5416 reduced growth` is about the drug and, with the other sign, its target.
    agents = agents_of(node, wording.tokens)
    if not isinstance(node, Event):
        if not is_affix(node, wording.tokens):
            yield from (subject_of(agent, path, wording) for agent in agents or [node])
        return
    for agent in agents:
        is_stopped = says(node.text, "stopping") and "Cause" not in node.roles
        yield from subjects(agent, path.through(node, -1 if is_stopped else 1), wording)
    if (sign := _inner_sign(node, path, wording)) is None and node.type in PRODUCTION:
        sign = 1
    if sign is not None and "Theme" in node.roles:
        for theme in node.roles["Theme"]:
            if not (is_treatment(node) and theme.type in RECIPIENTS):
                yield from subjects(theme, path.through(node, sign), wording)
    elif is_catalysis(node) or not (agents or sign is not None or is_treatment(node)):
        yield End(path.through(node), node, _phrase(node), node.type)


def _objects(node: Node, path: Path, wording: Wording) -> Iterator[End]:
    if not isinstance(node, Event):
        yield _object(node, path, wording)
        return
    sign = None if node.type == MUTATION else _inner_sign(node, path, wording)
    if sign is None or "Theme" not in node.roles:
        if not is_regulation(node) and (node.roles or not says(node.text, "risk")):
            is_less = is_survival(node) != wording.is_lessened(node, path.triggers)
            yield from _processes(node, path.through(node, -1 if is_less else 1))
    elif is_regulation(node) and reaction_of(node):
        yield from claimed_objects(node, path, wording)
    else:
        onward = path.through(node, sign)
        if says(node.text, "qualifying"):
            onward = onward._replace(negated=path.negated)
        for theme in node.roles["Theme"]:
            is_kind = not isinstance(theme, Event) and wording.described(theme, path.triggers)
            yield from _objects(theme, path if is_loss(node) and is_kind else onward, wording)


def _processes(event: Event, path: Path) -> Iterator[End]:
    for whose in _entities(event) or [event]:
        yield End(path, whose, whose.text, whose.type, event.type)


def _inner_sign(event: Event, path: Path, wording: Wording) -> int | None:
    if event.first in path.triggers and not is_regulation(event):
        return None  # Of two events on one word, such as `silencing`, the outer has the word's sign.
    return 1 if is_regulation(event) and says(event.text, "qualifying") else _sign(event, path, wording)


def _sign(event: Event, path: Path, wording: Wording) -> int | None:
    """To restore a thing is to raise it, and so is to restore its loss. To rescue a harm is to lower it."""
    if says(event.text, "improving") and any(map(is_harm, event.fillers("Theme"))):
        return -1
    if not (is_regulation(event) and says(event.text, "restoring", "normalising") and "Theme" in event.roles):
        return wording.event_sign(event)
    below, node = Path(triggers=path.triggers).through(event), event.roles["Theme"][0]
    while isinstance(node, Event) and "Theme" in node.roles:
        if (sign := wording.event_sign(node)) is None:
            break
        if says(node.text, "excess"):
            return -1
        below, node = below.through(node, -1 if sign < 0 else 1), node.roles["Theme"][0]
    # `Restored apoptosis` brings it back, where `rescued apoptosis` ends it.
    is_ended = is_harm(node) and not (isinstance(node, Event) and says(event.text, "reviving"))
    if below.sign < 0 or is_ended or wording.is_lessened(node, below.triggers):
        return -1
    between = map(wording.tokens.word, range(event.end, node.first))
    return -1 if any(says(word, "excess") for word in between) else int(says(event.text, "restoring"))


def subject_of(entity: Node, path: Path, wording: Wording) -> End:
    sign = wording.sign(entity, path.triggers, is_subject=True)
    stem = without_affix(entity.text)
    if stem and " " in stem and entity.type in RECIPIENTS:
        stem = None  # `DN T cells` lack no gene.
    if stem or (entity.type not in RECIPIENTS and affix_beside(entity, wording.tokens) >= 0):
        return End(path.times_word(-1), entity, stem or entity.text, GENE if stem else entity.type)
    if sign is None:
        return _whole(entity, wording.phrase_end(entity, path.triggers), path, wording)
    return End(path.times_word(sign), entity, entity.text, entity.type)


def _object(entity: Node, path: Path, wording: Wording) -> End:
    if end := wording.described(entity, path.triggers):
        return _whole(entity, end, path, wording)
    if (sign := wording.sign(entity, path.triggers, is_subject=False)) is None:
        return _whole(entity, wording.phrase_end(entity, path.triggers), path, wording)
    return End(path.times_word(sign), entity, entity.text, entity.type)


def _whole(entity: Node, end: int, path: Path, wording: Wording) -> End:
    if end == entity.end:
        return End(path, entity, entity.text, entity.type)
    return End(path, entity, entity.text + wording.tokens.text(entity.end, end), entity.type, None, end)


def _entities(event: Event) -> list[Node]:
    return [node for node in event.fillers("Theme", "Participant") if not isinstance(node, Event)]


def _phrase(event: Event) -> str:
    """A name for a process, such as `tumor growth`. A trigger like `Notch signaling` needs no more."""
    outside = [node for node in _entities(event) if node.end <= event.first or node.first >= event.end]
    is_done_to = event.type == "Planned_process"
    names = [node.text for node in outside if not (is_done_to and node.type in ("Organism", "Cell"))]
    return f"{' and '.join(names)} {event.text}".lstrip()
