"""Which of the Themes of a Binding bind one another."""

from collections.abc import Iterator
from itertools import combinations

from eti_core.events.lexicon import says
from eti_core.events.relations.ends import End, Path, subject_of
from eti_core.events.relations.event_graph import Event, Node
from eti_core.events.relations.tokens import Tokens
from eti_core.events.relations.wording import Wording

_MAX_THEMES = 8
_MAX_GAP = 12


def partners(event: Event, wording: Wording) -> Iterator[tuple[End, End]]:
    """In `A and B bind C`, A does not bind B. In `the interaction between A and B`, it does."""
    t, path = wording.tokens, Path().through(event)
    themes = [node for node in event.fillers("Theme")[:_MAX_THEMES] if not isinstance(node, Event)]
    if len(themes) < 2 or wording.is_part_of_name(event):
        return
    if says(t.word(t.step(event.first, -1)), "figurative"):
        return
    lists = {node: _first_member(node, t) for node in themes}
    is_mutual = len({*lists.values()}) == 1 and _is_mutual(event, lists[themes[0]], t)
    # An antibody against A, or a mutant of it, is not A.
    ends = [end for node in themes if (end := subject_of(node, path, wording)).path.sign > 0]
    for one, other in combinations(ends, 2):
        if is_mutual or lists[one.node] != lists[other.node]:
            yield one, other


def _first_member(node: Node, t: Tokens) -> int:
    return next((token for token in t.above(t.top(node)) if t.label(token) not in ("conj", "appos")), -1)


def _is_mutual(event: Event, member: int, t: Tokens) -> bool:
    if t.word(t.head(member)) == "between":
        return True
    is_onto = any(
        t.word(token) in ("to", "with")
        and t.head(token) == event.end - 1
        and t.word(t.step(token, 1)) != "each"
        for token in t.after(event.end - 1, _MAX_GAP)
    )
    return not (is_onto or t.has_object[event.end - 1] or says(event.text, "binding"))
