"""A change in animals or cells that lack a gene is caused by that lack: `Nrf2-null mice had less HO-1`."""

from eti_core.events.lexicon import says
from eti_core.events.relations.ends import Path, subject_of
from eti_core.events.relations.event_graph import Event, Node
from eti_core.events.relations.polarity import is_loss, sign_of
from eti_core.events.relations.tokens import Tokens
from eti_core.events.relations.wording import Wording
from eti_core.events.scheme import GENE

_MAX_DISTANCE = 25
_MAX_PHRASE = 4


def lacking_gene(event: Event, wording: Wording) -> Node | None:
    """For a regulation with no Cause: the one gene that is lost in whatever shows the change."""
    t = wording.tokens
    if event.holders or is_loss(event) or not sign_of(event) or (verb := _verb_of(event.first, t)) < 0:
        return None
    near = map(t.entity_at.get, (*t.before(verb, _MAX_DISTANCE), verb, *t.after(verb, _MAX_DISTANCE - 1)))
    genes = [
        gene
        for gene in dict.fromkeys(near)
        if gene and gene.type == GENE and _is_setting_of(verb, event, gene, t) and is_lacking(gene, wording)
    ]
    return genes[0] if len(genes) == 1 else None


def is_lacking(entity: Node, wording: Wording) -> bool:
    """As in `PTEN-null`, `siPTEN`, `PTEN knockdown` and `depleted of PTEN`."""
    return subject_of(entity, Path(triggers=(-1,)), wording).path.sign < 0


def _verb_of(trigger: int, t: Tokens) -> int:
    """The `showed` of `showed decreased levels`, or the trigger itself in `was decreased`, or else -1."""
    if t.word(t.step(trigger, -1)) == "-":
        return -1
    if t.is_verb(trigger) and not t.modifies[trigger]:
        return -1 if t.has_object[trigger] else trigger
    for token in t.above(trigger)[:_MAX_PHRASE]:
        if t.label(token) == "dobj":
            return t.head(token) if says(t.word(t.head(token)), "showing") else -1
        if t.label(token) == "pobj":
            break
    return -1


def _is_setting_of(verb: int, event: Event, gene: Node, t: Tokens) -> bool:
    """Whether the gene describes the subject of `showed`, or the noun of `was decreased in`."""
    chain = t.above(t.top(gene))[: _MAX_PHRASE + 2]
    if verb not in chain[1:]:
        return False
    *inner, link = chain[: chain.index(verb)]
    if verb != event.first:
        words = [*inner, link] if t.label(link) == "nsubj" else []
    else:
        words = inner if t.word(link) == "in" else []
    # In `mutant mice treated with A` and `compared with mutant mice`, the lack is not what is tested.
    noun = next((token for token in words if says(t.word(token), "bearers")), -1)
    is_plain = all(t.word(token) not in ("with", "to", "than") for token in words)
    return noun >= 0 and is_plain and not says(t.word(t.step(noun, 1)), "handled")
