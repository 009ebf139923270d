"""Pairs of a trigger and a possible argument, and their features."""

from collections.abc import Iterator
from copy import copy

import numpy as np
from scipy.special import softmax

from eti_core.events.asides import leave_an_aside
from eti_core.events.context import ENTITY, TRIGGER, Context
from eti_core.events.grammar import Grammar
from eti_core.events.references import References
from eti_core.events.scheme import family_of
from eti_core.events.topics import topics
from eti_core.learning.arrays import Floats, Indices, Mask, count_within, ranges
from eti_core.learning.hashed_features import Feature
from eti_core.learning.hashing import Hashes, join
from eti_core.learning.network import Inputs
from eti_core.parses.paths import Paths

DISTANCES = np.array([0, 1, 2, 3, 4, 6, 9, 14, 22])
MAX_WORDS_BETWEEN = 10


class Pairs:
    """Those that the grammar allows a role, in the order of their triggers."""

    def __init__(self, context: Context, grammar: Grammar, portion: Indices | None = None) -> None:
        """`portion` has the triggers of some sentences. Without it, all are paired."""
        self.context, self.mentions = context, (mentions := context.mentions)
        self.portion = np.flatnonzero(mentions.is_trigger) if portion is None else portion
        triggers, others = mentions.pairs(self.portion)
        allowed = grammar.allowed_roles(mentions, triggers, others)
        kept = allowed.any(axis=1)
        if context.version > 1:
            kept &= ~leave_an_aside(context, np.minimum(triggers, others), np.maximum(triggers, others))
        self.triggers, self.others, self.allowed = triggers[kept], others[kept], allowed[kept]

        self.full = context.paths(self.triggers, self.others)
        self.collapsed = context.collapsed(self.full)
        self.bare = context.bare(self.collapsed)
        self.route = self.bare.whole(context.steps(self.bare))
        self.follows = self.others > self.triggers
        self.earlier = np.minimum(self.triggers, self.others)
        self.later = np.maximum(self.triggers, self.others)
        self.gap = mentions.first[self.later] - mentions.end[self.earlier]
        self.distance = join("distance", self.follows, np.digitize(self.gap, DISTANCES))

    def only(self, wanted: Mask) -> "Pairs":
        some, rows = copy(self), np.flatnonzero(wanted)
        for name in (
            "triggers",
            "others",
            "allowed",
            "route",
            "follows",
            "earlier",
            "later",
            "gap",
            "distance",
        ):
            setattr(some, name, getattr(self, name).take(rows, axis=0))
        some.full, some.collapsed, some.bare = (
            of.only(wanted) for of in (self.full, self.collapsed, self.bare)
        )
        return some

    def probabilities(self, scores: Floats) -> Floats:
        """Of each role, from the scores of no role and of each."""
        possible = np.pad(self.allowed, ((0, 0), (1, 0)), constant_values=True)
        return softmax(np.where(possible, scores, -np.inf), axis=1)[:, 1:]

    def inputs(self) -> Inputs:
        heads, vectors = self.mentions.heads, self.context.vectors
        source, target = heads[self.triggers], heads[self.others]
        top = np.where((self.full.tops == source) | (self.full.tops == target), -1, self.full.tops)
        features = (*self._ends(), *self._path(), *self._between())
        numbers = [vectors(source), vectors(target), vectors(top), np.log1p(self.gap.clip(0)) / 3]
        numbers += [self.bare.lengths / 5, self.mentions.confidence[self.others]]
        if self.context.version > 1:
            features += (*References(self.context).features(self.triggers, self.others), *self._likeness())
            confidence, rival = self.mentions.confidence, self.mentions.rival_confidence
            numbers += [2 * confidence[self.triggers], 2 * rival[self.triggers], 2 * rival[self.others]]
            numbers += [np.log(confidence[at].clip(0.02)) for at in (self.triggers, self.others)]
        return Inputs.of(features, numbers)

    def _likeness(self) -> Iterator[Feature]:
        """What lets one type of event learn from its like, and what an entity is part of."""
        c, mentions = self.context, self.mentions
        source, other = mentions.heads[self.triggers], mentions.heads[self.others]
        family, nested = mentions.types.map(family_of).hashes[self.triggers], mentions.is_trigger[self.others]
        voice = join("voice", c.tag[source], c.is_passive[source])
        yield join("family", family, mentions.types.hashes[self.others])
        yield join("route and family", self.route, family, nested, voice)
        yield join("distance and family", self.distance, family, voice)
        yield join("route and other type", self.route, mentions.types.hashes[self.others], family)
        for name, topic in topics(c.parses, mentions.pmids[self.triggers]).items():
            yield join(name, topic, family)
        yield join("lemmas", c.lemma[source], c.word[other], source == other)
        yield join("noun", c.lemma[c.head[other]], c.link[other], family)
        yield join("noun and route", c.word[c.head[other]], self.route)
        owners, dependents = c.dependents(source)
        yield owners, join("route and dependent", self.route[owners], c.link[dependents])

    def _ends(self) -> Iterator[Feature]:
        """The two mentions, and the words around each."""
        c, mentions = self.context, self.mentions
        types, heads = mentions.types.hashes, mentions.heads
        before, after = c.left[mentions.first], c.right[mentions.end - 1]
        for name, at in (("trigger", self.triggers), ("other", self.others)):
            word = heads[at]
            yield join(f"{name} type", types[at])
            yield join(f"{name} lemma", c.lemma[word])
            yield join(f"{name} tag", c.tag[word], c.is_passive[word], self.follows)
            yield join(f"{name} link", c.link[word], c.kind[c.head[word]], mentions.is_trigger[at])
            yield join(f"{name} head", c.word[c.head[word]])
            yield join(f"{name} before", c.word[before[at]], self.follows)
            yield join(f"{name} after", c.word[after[at]], self.follows)
            yield join(f"{name} 2 before", c.outline[before[at]], c.outline[c.left[before[at]]], self.follows)
            yield join(f"{name} 2 after", c.outline[after[at]], c.outline[c.right[after[at]]], self.follows)
            owners, dependents = c.dependents(word)
            yield owners, join(f"{name} dependent", c.link[dependents], c.kind[dependents])
        lemma = c.lemma[heads[self.triggers]]
        yield join("types", types[self.triggers], types[self.others])
        yield join("lemma and type", lemma, types[self.others])
        yield join("type and lemma", types[self.triggers], c.lemma[heads[self.others]])
        yield join("lemma and side", lemma, c.tag[heads[self.triggers]], self.follows)

    def _path(self) -> Iterator[Feature]:
        c, mentions = self.context, self.mentions
        source, type = mentions.heads[self.triggers], mentions.types.hashes[self.triggers]
        nested = mentions.is_trigger[self.others]
        yield join("full path", self.full.whole(join("label", c.label[self.full.low], self.full.up)))
        yield join("full length", self.full.lengths, self.full.tops < 0)
        yield join("route", self.route)
        yield join("route and type", self.route, type, nested)
        yield join("route and lemma", self.route, c.lemma[source])
        yield join("route and tag", self.route, c.tag[source], self.follows)
        yield join("length", self.bare.lengths, self.follows)
        yield join("top", c.word[self.full.tops], self.full.tops == source)

        path, steps = self.bare, c.steps(self.bare)
        reached = c.reached(path)
        opening, closing = path.at(path.is_first, steps), path.at(path.is_last, steps)
        yield join("first step", opening, c.tag[source])
        yield join("first step and lemma", opening, c.lemma[source])
        yield join("last step", closing, nested)
        yield join("last step and lemma", closing, c.lemma[source])
        yield join("outer steps", opening, closing)
        yield join("route and words", path.whole(join("", steps, np.where(path.is_last, 0, c.word[reached]))))
        yield from self._steps(self.collapsed, type)

    def _steps(self, path: Paths, type: Hashes) -> Iterator[Feature]:
        """Each step, and each word that is passed, which may be a mention that is the truer argument."""
        c, steps = self.context, self.context.steps(path)
        yield path.owners, join("step", steps)
        inner = np.flatnonzero(~path.is_last)
        owners, into, out = path.owners[inner], steps[inner], steps[inner + 1]
        passed = c.reached(path)[inner]
        yield owners, join("two steps", into, out)
        yield owners, join("passed", c.word[passed])
        yield owners, join("into", into, c.word[passed])
        yield owners, join("out of", c.word[passed], out)
        yield owners, join("passed type", c.type[passed], type[owners])
        yield owners, join("passed kind", into, c.kind[passed], out)
        crossed = [self._count(owners, c.kind[passed] == kind) for kind in (ENTITY, TRIGGER)]
        yield join("mentions passed", *crossed, self.mentions.is_trigger[self.others])

    def _between(self) -> Iterator[Feature]:
        """The words between the two, which still tell where the parser has erred."""
        c, mentions = self.context, self.mentions
        source, type = mentions.heads[self.triggers], mentions.types.hashes[self.triggers]
        start, stop = mentions.end[self.earlier], mentions.first[self.later]
        yield self.distance
        yield join("distance and type", self.distance, type)

        so_far = np.cumsum([mentions.is_trigger & c.is_likely, ~mentions.is_trigger], axis=1)
        triggers, entities = so_far[:, self.later - 1] - so_far[:, self.earlier]
        nested = mentions.is_trigger[self.others]
        yield join("mentions between", triggers.clip(0, 3), entities.clip(0, 3), self.follows, nested)
        yield join("entities between", entities.clip(0, 4), self.follows, type)
        verbs, commas = (count_within(of, start, stop) for of in (c.is_verb, c.parses.words.isin(",", ";")))
        yield join("verbs between", verbs.clip(0, 3), commas.clip(0, 2), self.follows)

        near = self.gap <= MAX_WORDS_BETWEEN
        owners, tokens = ranges(start, np.where(near, stop, start))
        yield owners, join("between", c.word[tokens], self.follows[owners])
        line = c.outlines(owners, tokens, self.follows, near)
        outline = join("outline", line.whole(c.outline[line.low]), self.follows)
        yield outline
        yield join("outline and tag", outline, c.tag[source], nested)
        yield join("outline and lemma", outline, c.lemma[source])
        for name, chosen in (("opening", line.is_first), ("closing", line.is_last)):
            yield join(name, line.at(chosen, c.outline[line.low]), self.follows, c.tag[source])

    def _count(self, owners: Indices, wanted: Mask) -> Indices:
        return np.bincount(owners[wanted], minlength=len(self.triggers)).clip(0, 2)
