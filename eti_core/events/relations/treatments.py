"""What a treatment stands for: `treatment of mice with ibuprofen` is ibuprofen."""

from eti_core.events.lexicon import NAME_WORDS, says
from eti_core.events.relations.event_graph import Event, Node
from eti_core.events.relations.tokens import Tokens
from eti_core.events.scheme import DISEASE

# The types of entity that get a treatment, and are none.
RECIPIENTS = {
    "Organism",
    "Cell",
    "Tissue",
    "Organ",
    "Multi-tissue_structure",
    "Pathological_formation",
    DISEASE,
}
_MAX_GAP = 16
_MAX_AGENTS = 4


def is_treatment(event: Event) -> bool:
    return NAME_WORDS["treating"].fullmatch(event.text.lower()) is not None


def agents_of(node: Node, tokens: Tokens) -> list[Node]:
    """What was given, by the roles or else by the words. Empty if that is not said, or it is no treatment."""
    if not isinstance(node, Event):
        if node.type not in RECIPIENTS:
            return []
        # The model may take the mice for the cause, in `treatment of mice with A` or `mice treated with A`.
        words = tokens.step(tokens.step(node.first, -1), -1), tokens.beside(node.end - 1, 1)
        is_treated = any(NAME_WORDS["treating"].fullmatch(tokens.word(token)) for token in words)
        return _with_phrase(node, tokens) if is_treated else []
    marked = node.fillers("Cause", "Instrument")
    if not is_treatment(node) or any(agent.type not in RECIPIENTS for agent in marked):
        return marked
    if found := _with_phrase(node, tokens) or marked:
        return found
    before = tokens.entity_at.get(tokens.beside(node.first, -1))
    named = [*([before] if before else []), *node.fillers("Theme")]
    given = [entity for entity in named if not isinstance(entity, Event) and entity.type not in RECIPIENTS]
    return given[:1] if node.type == "Planned_process" else []


def _with_phrase(node: Node, tokens: Tokens) -> list[Node]:
    """The entities of the next `with` phrase, or of `to` after `exposure`, within the same clause."""
    opening = ("with", "to") if says(node.text, "exposing") else ("with", "using")
    for token in tokens.after(node.end - 1, _MAX_GAP):
        if tokens.word(token) in opening:
            return _listed(token, tokens)
        if tokens.tag(token) in ("VBZ", "VBP", "VBD", "MD", ",") or tokens.has_object[token]:
            break
    return []


def _listed(start: int, tokens: Tokens) -> list[Node]:
    """The first entity after a preposition, and those that are listed with it."""
    found: list[Node] = []
    for token in tokens.after(start, _MAX_GAP):
        if entity := tokens.entity_at.get(token):
            found += [] if entity in found else [entity]
            continue
        ends_list = bool(found) and tokens.word(token) not in (",", "and", "or", "plus")
        ends_phrase = tokens.has_object[token] or (tokens.tag(token) == "IN" and tokens.word(token) != "of")
        if ends_list or ends_phrase:
            break
    return found[:_MAX_AGENTS]
