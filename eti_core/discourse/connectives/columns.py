"""What is known of each candidate: its neighbours, and the two things that it would link."""

import numpy as np
from numpy.typing import NDArray

from eti_core.discourse.connectives.candidates import Candidates
from eti_core.discourse.connectives.clauses import Columns, clause_columns
from eti_core.discourse.connectives.lexicon import NOMINALIZING_SUFFIXES, WORD_CLASSES
from eti_core.discourse.connectives.surroundings import Surroundings
from eti_core.learning.arrays import Indices, covered
from eti_core.learning.strings import Strings, stable_hash, stable_hashes
from eti_core.parses import Parses
from eti_core.parses.links import at, has_dependent, last_dependent, next_conjunct
from eti_core.parses.phrases import SUBJECTS, VERBS, Phrases

_CLASSES = {lemma: stable_hash(name) for name, lemmas in WORD_CLASSES.items() for lemma in lemmas.split()}
_IN_A_NOUN_PHRASE = ("AFX", "CD", "DT", "FW", "HYPH", "JJ", "JJR", "JJS", "NN", "NNP", "NNPS", "NNS", "POS")


def describe(parses: Parses, words: Strings, candidates: Candidates) -> dict[str, NDArray]:
    """Each column has a hash, a small number or a flag for each candidate. `words` are in lower case."""
    around, lemmas = Surroundings(parses, candidates), parses.lemmas.map(str.lower)
    return {
        "name": candidates.names,
        "kind": candidates.kinds.hashes,
        **dict(_neighbours(parses, words, candidates, around)),
        **dict(_linked(parses, lemmas, around)),
        **dict(clause_columns(parses, words, around)),
    }


def _neighbours(parses: Parses, words: Strings, candidates: Candidates, around: Surroundings) -> Columns:
    first, last, phrases = around.first, around.last, Phrases(parses)
    for distance in (-2, -1, 1, 2):
        yield f"tag{distance:+}", at(parses.tags.hashes, around.neighbour(distance))
    for distance in (-1, 1):
        yield f"word{distance:+}", at(words.hashes, around.neighbour(distance))
        others = np.arange(len(first)) + distance
        touch = np.append(candidates.chains, -1)[others] == candidates.chains
        yield f"kind{distance:+}", at(candidates.kinds.hashes, np.where(touch, others, -1))
    yield "tag", parses.tags.hashes[last]
    yield "parent", phrases.parents.hashes[last]
    yield "sibling", phrases.left_siblings.hashes[first]
    yield "capital", parses.words[first].apply(lambda word: word[0].isupper(), bool)
    yield "place", np.digitize(first - around.opening, [1, 3, 8])
    yield "length", np.digitize(around.closing - around.opening, [10, 20, 35])
    following = around.neighbour(1)
    yield "gerund", words[following].apply(lambda word: word.endswith("ing"), bool) | (following < 0)
    for kind in ("adverbial", "correlative"):
        opens = np.zeros(len(words), bool)
        opens[first[candidates.kinds.isin(kind)]] = True
        yield f"after_{kind}", around.count_before(opens) > 0


def _linked(parses: Parses, lemmas: Strings, around: Surroundings) -> Columns:
    """A connective links two events: clauses, verbs, or nouns such as `stimulation`."""
    heads, tag, role = parses.heads, parses.tags.isin, parses.dependencies.isin
    subjects = last_dependent(heads, role(*SUBJECTS))
    classes = lemmas.apply(lambda lemma: _CLASSES.get(lemma, 0), np.uint64)
    nominalized = lemmas.matches(f"({'|'.join(NOMINALIZING_SUFFIXES)})$") & (lemmas.apply(len, np.int32) > 5)
    properties: dict[str, NDArray] = {
        "": lemmas.hashes,
        ".class": classes,
        ".suffix": stable_hashes([lemma[-3:] for lemma in lemmas.values]).astype(np.uint64)[lemmas.codes],
        ".event": (nominalized | tag("VBG")).astype(np.int8),
        ".entity": covered(*parses.entity_tokens, len(heads)).astype(np.int8),
        ".tag": parses.tags.hashes,
        ".pos": parses.tags.map(lambda name: name[:2]).hashes,
        ".role": parses.dependencies.hashes,
        ".subject": (subjects >= 0).astype(np.int8),
        ".passive": has_dependent(heads, role("auxpass")).astype(np.int8),
        ".negated": has_dependent(heads, role("neg")).astype(np.int8),
        ".object": has_dependent(heads, role("dobj")) + np.int8(2) * has_dependent(heads, lemmas.isin("of")),
        ".preposition": at(lemmas.hashes, last_dependent(heads, role("prep", "agent"))),
        ".determiner": at(lemmas.hashes, last_dependent(heads, role("det", "poss"))),
    }

    top = _top(heads, around)
    head, is_verb = heads[top], tag(*VERBS) & ~role("amod")
    complement = np.select(
        [role("cc"), role("mark", "aux") | tag("WRB")],
        [next_conjunct(parses), heads],
        last_dependent(heads, role("pobj", "pcomp")),
    )[around.last]
    governor = np.where(complement == head, at(heads, head), head)
    verb_before, verb_after = around.previous(is_verb), around.next(is_verb)
    noun = _noun_ahead(parses, around)
    for name, tokens, wanted in (
        ("head", head, ".tag .role .subject .passive"),
        ("complement", complement, ".class .suffix .event .entity .tag .subject .object .preposition"),
        ("complement", complement, ".determiner .role"),
        ("governor", governor, ".class .event .tag .pos .role .passive .negated .object"),
        ("agent", at(subjects, governor), ".event .entity"),
        ("noun", noun, ".class .suffix .event"),
        ("verb_before", verb_before, ".class .tag"),
        ("verb_after", verb_after, ".tag"),
        ("before", around.neighbour(-1), ".class .entity"),
        ("after", around.neighbour(1), ".entity"),
    ):
        yield from ((name + suffix, at(properties[suffix], tokens)) for suffix in ["", *wanted.split()])
    yield "role", parses.dependencies.hashes[top]
    yield "head.side", np.sign(around.distance(head))
    yield "head.fronted", at(heads, head) > np.where(head < 0, len(heads), head)
    yield "governor.distance", around.distance(governor, 2, 3, 5, 9)
    yield "verb_after.distance", around.distance(verb_after, 2, 4, 8)
    yield "verb_before.distance", around.distance(verb_before, 2, 4, 8)
    yield "after_noun", at(lemmas.hashes, around.within(np.where(noun < 0, -1, noun + 1)))
    yield "after_time", around.count_before(classes == stable_hash("time"), around.first - 3) > 0


def _top(heads: Indices, around: Surroundings) -> Indices:
    """The token by which each candidate hangs in the tree."""
    top = around.first
    for _ in range((around.last - around.first).max(initial=0)):
        top = np.where((around.first <= heads[top]) & (heads[top] <= around.last), heads[top], top)
    return top


def _noun_ahead(parses: Parses, around: Surroundings) -> Indices:
    """The last word of the noun phrase that follows, found by tags, or else the next word if it is a verb."""
    inside = parses.tags.isin(*_IN_A_NOUN_PHRASE) | parses.dependencies.isin(
        "amod", "compound", "nmod", "poss"
    )
    beyond, following = around.next(~inside), around.neighbour(1)
    last = np.where(beyond < 0, around.closing, beyond) - 1
    return np.where(
        last > around.last, last, np.where(parses.tags.isin("VB", "VBG")[following], following, -1)
    )
