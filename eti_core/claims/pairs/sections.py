"""The part of a structured abstract that each sentence is in."""

import re
from functools import lru_cache

import numpy as np

from eti_core.learning.arrays import Indices
from eti_core.parses import Parses
from eti_core.tables import rows_of

UNLABELLED, BACKGROUND, METHODS, RESULTS, CONCLUSIONS = range(5)
LABELLED = BACKGROUND, METHODS, RESULTS, CONCLUSIONS
# The first that matches counts, so `METHODS AND RESULTS` are results.
_LABELS = {
    CONCLUSIONS: re.compile("CONCLU|INTERPRETATION|DISCUSSION|SIGNIFICANCE"),
    RESULTS: re.compile("RESULT|FINDING"),
    BACKGROUND: re.compile("BACKGROUND|OBJECTIVE|PURPOSE|INTRODUCTION|CONTEXT|RATIONALE|AIM"),
    METHODS: re.compile("METHOD|DESIGN|SETTING|PATIENT|PARTICIPANT|INTERVENTION|MEASURE"),
}
_INLINE = re.compile(r"[A-Z][A-Z ,&/]{2,40}:")


def sections_of(parses: Parses) -> Indices:
    """For each sentence. Medline has labels apart from the text, and the corpora leave them in it."""
    found, text_at, running = [], None, UNLABELLED
    for pmid, text, category, label in rows_of(
        parses.sentences, "pmid", "text", "section_category", "section"
    ):
        inline = _INLINE.match(text)
        running = _section(inline and inline[0]) or (running if pmid == text_at else UNLABELLED)
        found.append(_section(category) or _section(label) or running)
        text_at = pmid
    return np.array(found, np.int64)


@lru_cache(maxsize=1024)
def _section(label: str | None) -> int:
    named = (section for section, words in _LABELS.items() if label and words.search(label.upper()))
    return next(named, UNLABELLED)
