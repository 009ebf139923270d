"""Hashed features of a pair of mentions: their surroundings, their path and the words between them."""

from collections.abc import Iterator

import numpy as np

from eti_core.claims.pairs.candidates import Candidates
from eti_core.events.pairs import DISTANCES
from eti_core.learning.arrays import count_within, ranges
from eti_core.learning.hashed_features import Feature
from eti_core.learning.hashing import Hashes, join
from eti_core.learning.network import Inputs

MAX_WORDS_BETWEEN = 14
WINDOW = 4


def pair_inputs(pairs: Candidates) -> Inputs:
    c, types = pairs.cast.context, pairs.cast.types
    kinds = join("types", types[pairs.first], types[pairs.second])
    features = kinds, *_ends(pairs), *_path(pairs, kinds), *_between(pairs, kinds)
    return Inputs.of(features, [c.vectors(pairs.full.tops), np.log1p(pairs.gap) / 3, pairs.bare.lengths / 5])


def _ends(pairs: Candidates) -> Iterator[Feature]:
    c, mentions, turned = pairs.cast.context, pairs.cast.mentions, pairs.is_turned
    for name, at in (("first", pairs.first), ("second", pairs.second)):
        word, before, after = mentions.heads[at], c.left[mentions.first[at]], c.right[mentions.end[at] - 1]
        yield join(f"{name} lemma", c.lemma[word])
        yield join(f"{name} link", c.link[word], c.type[c.head[word]], turned)
        yield join(f"{name} head", c.word[c.head[word]], c.link[word])
        yield join(f"{name} grandparent", c.word[c.head[c.head[word]]], c.link[c.head[word]])
        yield join(f"{name} before", c.word[before], turned)
        yield join(f"{name} after", c.word[after], turned)
        yield join(f"{name} 2 before", c.word[before], c.word[c.left[before]])
        yield join(f"{name} 2 after", c.word[after], c.word[c.right[after]])
        every = np.arange(len(pairs))
        for side, step, start in (("left", c.left, before), ("right", c.right, after)):
            for tokens in c.walk(step, start, WINDOW - 1):
                yield every, join(f"{name} {side}", c.word[tokens])


def _path(pairs: Candidates, kinds: Hashes) -> Iterator[Feature]:
    c, bare, top = pairs.cast.context, pairs.bare, pairs.full.tops
    steps = c.steps(bare)
    route, reached = bare.whole(steps), pairs.reached(bare)
    opening, closing = bare.at(bare.is_first, steps), bare.at(bare.is_last, steps)
    yield join("route", route)
    yield join("route and types", route, kinds)
    yield join("route and top", route, c.word[top])
    yield join("route and words", bare.whole(join("", steps, np.where(bare.is_last, 0, c.word[reached]))))
    triggers = pairs.cast.trigger_types
    yield join("route and triggers", bare.whole(join("", steps, triggers[reached])))
    yield join("length", bare.lengths, pairs.is_turned)
    yield join("top", c.word[top], pairs.is_turned, c.is_passive[top])
    yield join("top and types", c.word[top], kinds)
    yield join("outer steps", opening, closing)
    yield join("nearness", pairs.nearness.clip(0, 2), pairs.is_crossed)
    owners, dependents = c.dependents(top)
    yield owners, join("beside top", c.word[dependents], c.link[dependents])

    path, steps = pairs.collapsed, c.steps(pairs.collapsed)
    inner = np.flatnonzero(~path.is_last)
    owners, into, out, passed = path.owners[inner], steps[inner], steps[inner + 1], pairs.reached(path)[inner]
    yield owners, join("two steps", into, out)
    yield owners, join("passed", c.word[passed])
    yield owners, join("passed and types", c.word[passed], kinds[owners])
    yield owners, join("into", into, c.word[passed])
    yield owners, join("out of", c.word[passed], out)
    yield owners, join("passed kind", into, c.type[passed], triggers[passed], out)
    yield owners, join("passed and top", c.word[passed], triggers[top[owners]], path.up[inner])
    holders, dependents = c.dependents(passed)
    is_word = c.labelled("neg", "advmod", "amod", "det", "aux", "mark")[dependents]
    yield owners[holders[is_word]], join("modifier", c.word[dependents[is_word]])


def _between(pairs: Candidates, kinds: Hashes) -> Iterator[Feature]:
    c, turned, (start, stop) = pairs.cast.context, pairs.is_turned, pairs.between

    verbs, commas = (
        count_within(of, start, stop).clip(0, 3) for of in (c.is_verb, c.parses.words.isin(",", ";"))
    )
    yield join("distance", turned, np.digitize(pairs.gap, DISTANCES), kinds)
    yield join("verbs between", verbs, commas, turned)
    yield join("mentions between", (pairs.later - pairs.earlier).clip(0, 5), turned)
    near = pairs.gap <= MAX_WORDS_BETWEEN
    owners, tokens = ranges(start, np.where(near, stop, start))
    yield owners, join("between", c.word[tokens], turned[owners])
    yield owners, join("two between", c.word[tokens], c.word[tokens + 1], turned[owners])
    line = c.outlines(owners, tokens, turned, near)
    yield join("outline", line.whole(c.outline[line.low]), turned)
