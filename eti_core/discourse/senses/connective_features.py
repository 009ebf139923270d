"""The features of a whole connective, which give its sense and say whether Arg1 is in an earlier sentence."""

import numpy as np
from numpy.typing import NDArray

from eti_core.discourse.clauses import SUBJECTS
from eti_core.discourse.senses.columns import Columns, binned
from eti_core.discourse.senses.synonyms import synonym_set
from eti_core.learning.hashing import Hashes, join
from eti_core.parses.phrases import FINITE_VERBS

# Context tells little of a sense that the connective does not, and easily misleads.
CONTEXT_SCALE = 0.3


def connective_features(columns: Columns) -> tuple[Hashes, NDArray[np.float64]]:
    """Templates × connectives, and each template's scale."""
    scopes, lemmas, anchors = columns.scopes, columns.lemmas, columns.scopes.anchors
    synonyms = columns.phrases.map(synonym_set).hashes
    words = {
        "bias": np.zeros_like(synonyms),
        "phrase": columns.phrases.hashes,
        "last word": columns.last_words,
        "synonyms": synonyms,
    }

    left = scopes.sides == 0
    before, after = scopes.step(scopes.first, -1), scopes.step(scopes.last, 1)
    subjects = columns.child(columns.role(*SUBJECTS))[anchors]
    auxiliaries = columns.child(columns.role("aux", "auxpass"))[anchors]
    context = {
        "kind": (columns.kinds, columns.is_initial),
        "position": (binned(scopes.count(left)),),
        "previous": (lemmas[before],),
        "next": (lemmas[after],),
        "next tag": (columns.tags[after], columns.is_initial),
        "anchor": (columns.roles[anchors], subjects >= 0),
        "tense": (columns.tags[anchors], columns.tags[auxiliaries]),
        "subject": (columns.tags[subjects], subjects < scopes.first),
        "verbs before": (scopes.count(left & columns.tag(*FINITE_VERBS)).clip(max=2), columns.roles[anchors]),
        "joints before": (
            scopes.count(left & columns.lemma(";", ":")) > 0,
            scopes.count(left & columns.tag("CC", "WDT")) > 0,
        ),
    }
    keys = [join(name, column) for name, column in words.items()]
    keys += [join(name, *parts) for name, parts in context.items()]
    keys += [join(f"{name} synonyms", synonyms, *parts) for name, parts in context.items()]
    return np.stack(keys), np.where(np.arange(len(keys)) < len(words), 1, CONTEXT_SCALE)
