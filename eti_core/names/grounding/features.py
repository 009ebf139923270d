"""A row of numbers for each concept that each name of a text may mean."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress, islice, pairwise
from typing import NamedTuple

import numpy as np

from eti_core.learning.arrays import Floats, Indices, Mask, ranges
from eti_core.names.grounding.candidates import EVIDENCE, Candidates, Finder, Query
from eti_core.names.grounding.lookup import OUTSIDE_MESH, TRAINED_TYPES
from eti_core.names.grounding.readings import Name
from eti_core.names.grounding.spelling import abbreviates, is_short_form
from eti_core.names.grounding.usage import words_in
from eti_core.vocabulary.keys import key
from eti_core.vocabulary.model import Concept

_MOST_ECHOED = 60
_TOPIC_WEIGHT = 40
_OFF_TOPIC, _ON_TOPIC = 0.05, 0.22
"""Shares of a concept's topic words that a text has."""
_DEFINED = EVIDENCE.index("defined")


def _columns(*kinds: str) -> list[int]:
    return list(map(EVIDENCE.index, kinds))


_OF_SHORT_FORM = _columns(
    "trust", "likeness", "respelled", "affixed", "labelled", "labelled share", "defined share"
)
_COMPARED = [
    *_columns("any trust", "likeness", "labelled share", "stretch", "near score", "near labelled score"),
    *(len(EVIDENCE), -5, -4, -3, -2, -1),
]
"""The columns that are also given as their distance from the best among the name's candidates."""


class Choice(NamedTuple):
    concepts: list[Concept]
    features: Floats


class _Options(NamedTuple):
    """A name's concepts: those of its full form come first."""

    name: Name
    concepts: tuple[Concept, ...]
    full: Candidates
    short: Candidates | None
    around: list[float]
    """What the text says of each concept, row after row."""


def choices(texts: Iterable[tuple[str, Sequence[Name]]], finder: Finder) -> list[dict[Name, Choice]]:
    """For each text, of those of its names that have a candidate."""
    forms = [(text, _short_forms(names, finder)) for text, names in texts]
    found = finder.candidates(
        (form, name.type)
        for _, own in forms
        for name, short in own.items()
        for form in (name.full, short)
        if form
    )
    by_text = [_Context(text, own, found, finder).options() for text, own in forms]
    chosen = _choices(list(chain.from_iterable(by_text)))
    return [{options.name: next(chosen) for options in of_text} for of_text in by_text]


def _short_forms(names: Iterable[Name], finder: Finder) -> dict[Name, str]:
    """Of the names that the ranker can judge: the text's short form, or else the usual one, if any."""
    usual = finder.knowledge.usage.short_forms
    return {name: name.short or usual.get(key(name.full), "") for name in names if name.type in TRAINED_TYPES}


def _choices(names: Sequence[_Options]) -> Iterator[Choice]:
    """A name has only a few rows, so those of all names are worked on as one array."""
    counts = [len(options.concepts) for options in names]
    bounds = np.cumsum([0, *counts])
    shared = [
        (TRAINED_TYPES.index(name.type), len(name.short), bool(short), len(concepts), *full.traits)
        for name, concepts, full, short, _ in names
    ]
    around = np.fromiter(chain.from_iterable(options.around for options in names), np.float32)
    evidence, around = _evidence(names, bounds), around.reshape(bounds[-1], -1)
    defined, topic = evidence[:, _DEFINED], around[:, -1].clip(0)
    topical = np.log1p(defined) + _TOPIC_WEIGHT * topic
    features = np.column_stack([evidence, np.array(shared, np.float32).repeat(counts, 0), around, topical])

    # Corpora seldom use a short form's rarer meanings, so the trees would always take the usual one.
    is_meaning = (defined >= 3) & _are_labellable(names)
    kept = ~is_meaning | (topic > _OFF_TOPIC) | (_highest(topic * is_meaning, bounds) < _ON_TOPIC)
    concepts = list(compress(chain.from_iterable(options.concepts for options in names), kept.tolist()))
    features, bounds = features[kept], np.append(0, kept.cumsum())[bounds]

    compared = features[:, _COMPARED]
    features = np.hstack([features, compared - _highest(compared, bounds)])
    for start, stop in pairwise(bounds.tolist()):
        yield Choice(concepts[start:stop], features[start:stop])


def _evidence(names: Sequence[_Options], bounds: Indices) -> Floats:
    evidence = np.zeros((bounds[-1], len(EVIDENCE) + len(_OF_SHORT_FORM)), np.float32)
    _, rows = ranges(bounds[:-1], bounds[:-1] + [len(options.full.concepts) for options in names])
    evidence[rows, : len(EVIDENCE)] = np.concatenate([options.full.evidence for options in names])
    starts = bounds[:-1].tolist()
    if shorts := [(o.short, o.concepts, start) for o, start in zip(names, starts, strict=True) if o.short]:
        places = [start + concepts.index(c) for short, concepts, start in shorts for c in short.concepts]
        of_shorts = np.concatenate([short.evidence for short, _, _ in shorts])
        evidence[places, len(EVIDENCE) :] = of_shorts[:, _OF_SHORT_FORM]
    return evidence


def _are_labellable(names: Sequence[_Options]) -> Mask:
    """Whether a corpus could have given each concept to its name."""
    return np.array(
        [c.type == o.name.type and not c.id.startswith(OUTSIDE_MESH) for o in names for c in o.concepts]
    )


def _highest(values: Floats, bounds: Indices) -> Floats:
    """For each row, the maximum over the rows of its name."""
    return np.maximum.reduceat(values, bounds[:-1]).repeat(np.diff(bounds), axis=0)


class _Context:
    def __init__(
        self, text: str, short_forms: Mapping[Name, str], of_batch: Mapping[Query, Candidates], finder: Finder
    ) -> None:
        found = {name: of_batch[name.full, name.type] for name in short_forms}
        self._short = {name: of_batch[short, name.type] for name, short in short_forms.items() if short}
        self._found, self._words, self._finder = found, words_in(text), finder
        self._named = Counter(concept.id for full in found.values() for concept in full.plain)
        self._above = Counter(up for full in found.values() for c in full.plain for up in c.parents)
        self._clear = list(islice(((n, c) for n, c in found.items() if len(c.plain) == 1), _MOST_ECHOED))

    def options(self) -> list[_Options]:
        return [found for name, full in self._found.items() if (found := self._options(name, full)).concepts]

    def _options(self, name: Name, full: Candidates) -> _Options:
        short, echoes = self._short.get(name), self._echoes(name, full)
        concepts = full.concepts
        if short or echoes:
            concepts = tuple(dict.fromkeys([*concepts, *(short.concepts if short else ()), *echoes]))
        around: list[float] = []
        for concept in concepts:
            around.append(concept in echoes)
            around += self._of(concept, name.type, full)
        return _Options(name, concepts, full, short, around)

    def _echoes(self, name: Name, full: Candidates) -> list[Concept]:
        """The concepts of longer names in the text that this one may stand for."""
        is_short = is_short_form(name.full)
        return [
            found.plain[0]
            for other, found in self._clear
            if other.type == name.type
            and len(other.full) > len(name.full)
            and (full.bag < found.bag or (is_short and abbreviates(name.full, other.full)))
        ]

    def _of(self, concept: Concept, type: str, full: Candidates) -> list[float]:
        traits, bag, own_words, topic, papers = self._finder.profile(concept, type)
        in_both = len(full.bag.intersection(bag))
        return [
            *traits,
            len(bag) - in_both,
            len(full.bag) - in_both,
            len(self._words.intersection(own_words)) / len(own_words) if own_words else -1,
            self._above.get(concept.id, 0),
            sum(filter(None, map(self._named.get, concept.parents))),
            self._named.get(concept.id, 0) - (concept in full.plain),
            *papers,
            len(self._words.intersection(topic)) / (len(topic) + 3) if topic else -0.1,
        ]
