"""Which way an event points, by its type and by its own words.

Corpora type `knockdown` as a Planned_process and `deficiency` as a Gene_expression. Going by types
alone would turn such a claim into its opposite.
"""

from functools import lru_cache

from eti_core.events.lexicon import REACTIONS, says
from eti_core.events.relations.event_graph import Event, Node
from eti_core.events.scheme import DISEASE, GENE, MODIFICATION_TYPES, NEGATIVE, PLAIN_REGULATION, POSITIVE

SIGNS = {POSITIVE: 1, NEGATIVE: -1, PLAIN_REGULATION: 0}
MUTATION = "Mutation"
CATABOLISM = ("Catabolism", "Protein_catabolism")
REACTION_TYPES = {*MODIFICATION_TYPES, *CATABOLISM, "Protein_processing", "Metabolism"}
# `Neuronal loss` is a Death of neurons, and its type already says so.
DESTRUCTIVE = {"Death", "Cell_death", "Breakdown", *CATABOLISM}


def is_regulation(event: Event) -> bool:
    return event.type in SIGNS


def is_catalysis(event: Event) -> bool:
    """A modification or a breakdown that names its enzyme."""
    return event.type in REACTION_TYPES and "Cause" in event.roles


def is_loss(event: Event) -> bool:
    """Whether its trigger says that its Theme is taken away."""
    of_gene = event.type == "Breakdown" and any(theme.type == GENE for theme in event.fillers("Theme"))
    return says(event.text, "loss") and (of_gene or event.type not in DESTRUCTIVE)


def sign_of(event: Event) -> int | None:
    """How an event changes its Theme, or None if it is a process in its own right."""
    if is_loss(event):
        return -1
    if event.type == MUTATION or says(event.text, "change"):
        return int(says(event.text, "gain"))
    if not is_regulation(event):
        return None
    if says(event.text, "reversing", "negative"):
        return -1
    return 1 if says(event.text, "positive") else SIGNS[event.type]


def reaction_of(event: Event) -> str | None:
    """What a regulation such as `cleaves` does to an entity, where no inner event says so."""
    return _reaction(event.text)


@lru_cache(maxsize=1 << 12)
def _reaction(trigger: str) -> str | None:
    return next((type for type, words in REACTIONS.items() if words.fullmatch(trigger.lower())), None)


def is_survival(event: Event) -> bool:
    """Corpora mark survival as a Death that is negated."""
    return event.type in DESTRUCTIVE and says(event.text, "survival")


def is_harm(node: Node) -> bool:
    """Whether to `rescue` it is to end it."""
    if isinstance(node, Event):
        return (node.type in DESTRUCTIVE and not is_survival(node)) or says(node.text, "harm")
    return node.type == DISEASE


def is_denied(event: Event) -> bool:
    """Whether the text denies the event, beyond what a trigger such as `deficiency` says by itself."""
    return event.negated and not (is_survival(event) or (not is_regulation(event) and is_loss(event)))
