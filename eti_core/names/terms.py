"""Cell types, anatomy and processes, which the vocabulary finds and the tagger confirms."""

from dataclasses import replace
from functools import reduce
from operator import add

import numpy as np

from eti_core.names.agreement import Beliefs
from eti_core.names.corrections import WORDS
from eti_core.names.hints import Reading, outermost
from eti_core.names.spans import Spans
from eti_core.names.texts import Texts
from eti_core.parses import Parses
from eti_core.vocabulary.keys import key

# No corpus labels these three with identifiers. A name of the vocabulary is a mention where the tagger takes
# it for one of these types of entity or, if it is a process, for none.
ENTITY_TYPES = {
    "CellType": ("Cell",),
    "Anatomy": (
        "Anatomical_system",
        "Developing_anatomical_structure",
        "Immaterial_anatomical_entity",
        "Multi-tissue_structure",
        "Organ",
        "Organism_subdivision",
        "Organism_substance",
        "Tissue",
    ),
    "Process": (),
}
MIN_CONFIDENCE = 0.5
_VAGUE = {*map(key, WORDS["vague"])}


def with_terms(mentions: Spans, parses: Parses, texts: Texts, reading: Reading, entities: Beliefs) -> Spans:
    """Add cell types, anatomy and processes, and their short forms, where no other mention stands."""
    terms = reduce(add, (_terms(type, parses, reading, entities) for type in ENTITY_TYPES))
    names = mentions + terms[np.lexsort((-terms.confidence, terms.first - terms.end))]
    free = names.without_overlap()
    free = free[free.are(ENTITY_TYPES)]

    uses = texts.short_forms
    rows = free.owners(len(parses.words))[uses.long_first]
    own = np.flatnonzero(np.append(free.end, -1)[rows] == uses.long_end)
    short_forms = replace(free[rows[own]], first=uses.first[own], end=uses.end[own])
    return (short_forms + names).without_overlap()


def _terms(type: str, parses: Parses, reading: Reading, entities: Beliefs) -> Spans:
    first, end = reading.exact(type)
    beliefs = entities.ending(end)
    if ENTITY_TYPES[type]:
        chances = beliefs[:, np.isin(entities.types, ENTITY_TYPES[type])].sum(axis=1)
    else:
        chances = (1 - beliefs.sum(axis=1)) * parses.tags.apply(lambda tag: tag.startswith("NN"), bool)[
            end - 1
        ]
    terms = Spans.of(first, end, type, chances)[(chances >= MIN_CONFIDENCE) & outermost(first, end)]
    return terms[np.array([key(name) not in _VAGUE for name in parses.texts(terms.first, terms.end)], bool)]
