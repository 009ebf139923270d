"""Signs of a clause on either side of a candidate. They hold even where the parser goes wrong."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from eti_core.discourse.connectives.surroundings import Surroundings
from eti_core.learning.arrays import Mask
from eti_core.learning.strings import Strings
from eti_core.parses import Parses
from eti_core.parses.links import at, has_dependent, last_dependent
from eti_core.parses.phrases import FINITE_VERBS, SUBJECTS, VERBS

Columns = Iterator[tuple[str, NDArray]]
"""Named arrays with a value for each candidate."""
NOUNS = ("CD", "EX", "NN", "NNP", "NNPS", "NNS", "PRP")


def clause_columns(parses: Parses, words: Strings, around: Surroundings) -> Columns:
    tag, role, heads = parses.tags.isin, parses.dependencies.isin, parses.heads
    tags, lemmas, previous = parses.tags.hashes, parses.lemmas.hashes, parses.neighbours(-1)
    subjects = last_dependent(heads, role(*SUBJECTS))
    outside = ~_in_brackets(parses)
    comma, conjunction = tag(",") & outside, tag("CC") & outside
    is_relative = tag("WDT", "WP", "WP$", "WRB")
    subordinates = (is_relative | role("mark") & ~words.isin("as", "for", "in", "order")) & outside
    finite = _finite_verbs(parses, subjects >= 0) & outside
    # A verb straight after `and` or `which` shares the subject of another.
    opens_clause = finite & ~_follows(parses, tag("CC", "IN", "WDT", "WP"))

    left, right = around.previous(opens_clause), around.next(opens_clause)
    barrier = (subordinates & ~_precedes(parses, tag(*VERBS))) | words.isin(";", ":")
    is_open = (around.count_before(barrier, left) == 0) & (around.count_after(barrier, right) == 0)
    clauses_before = around.count_before(finite) - around.count_before(subordinates & ~words.isin("that"))
    is_between = (left >= 0) & (right >= 0) & is_open & outside[around.first]
    yield "between_clauses", is_between * (1 + (clauses_before > 0))
    yield "left_clause", around.distance(left, 3, 5, 9, 16)
    yield "right_clause", around.distance(right, 3, 5, 9, 16)
    yield "same_tense", at(tags, left) == at(tags, right)
    yield "same_verb", (at(lemmas, left) == at(lemmas, right)) & (left >= 0)
    # Of several conjunctions between two verbs, one joins their clauses.
    for name, rival in (("rivals", conjunction), ("comma_rivals", conjunction & _follows(parses, comma))):
        yield name, (around.count_before(rival, left) > 0) + 2 * (around.count_after(rival, right) > 0)
    yield "commas_before", around.count_before(comma, left).clip(max=3)
    yield "commas_after", around.count_after(comma, right).clip(max=2)

    ahead = around.next(finite)
    has_noun = around.count_after(tag(*NOUNS) | words.isin("these", "this"), ahead) > 0
    is_main = (ahead >= 0) & has_noun & (around.count_after(subordinates, ahead) == 0)
    predicate = np.where(at(role("aux", "auxpass"), ahead) & (ahead >= 0), at(heads, ahead), ahead)
    yield "clause_ahead", is_main * (1 + (around.count_after(conjunction, ahead) == 0))
    yield "subject_ahead", np.sign(around.distance(at(subjects, predicate)))
    yield "role_ahead", at(parses.dependencies.hashes, predicate)
    yield "finite_before", around.count_before(finite) > 0
    yield "finite_after", ahead >= 0
    yield "main_before", np.sign(clauses_before)
    yield "main_after", np.sign(around.count_after(finite) - around.count_after(subordinates))
    yield "bracketed", ~outside[around.first]
    yield "comma", (comma[previous] & (previous >= 0))[around.first]
    yield "past", around.count_before(tag("VBD")) + around.count_after(tag("VBD")) > 0


def _finite_verbs(parses: Parses, has_subject: Mask) -> Mask:
    """The tagger takes many a past tense for a participle, and `induced` in `VEGF-induced` for a tense."""
    tag = parses.tags.isin
    has_auxiliary = has_dependent(parses.heads, parses.dependencies.isin("aux", "auxpass"))
    is_compound = np.roll(tag("HYPH"), 1) & (parses.neighbours(-1) >= 0)
    return (tag(*FINITE_VERBS) | tag("VBN") & has_subject & ~has_auxiliary) & ~is_compound


def _follows(parses: Parses, wanted: Mask) -> Mask:
    """Whether a wanted token comes just before each one, adverbs aside."""
    tokens = np.arange(len(wanted))
    before = np.append(-1, np.maximum.accumulate(np.where(parses.tags.isin("RB"), -1, tokens)))[:-1]
    return wanted[before] & (before >= parses.sentence_bounds[parses.sentence_rows])


def _precedes(parses: Parses, wanted: Mask) -> Mask:
    return np.append(wanted, False)[parses.neighbours(1)]


def _in_brackets(parses: Parses) -> Mask:
    depth = np.append(0, np.cumsum(parses.tags.isin("-LRB-").astype(int) - parses.tags.isin("-RRB-")))
    return depth[1:] > depth[parses.sentence_bounds[parses.sentence_rows]]
