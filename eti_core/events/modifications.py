"""The features that tell whether an event is negated or speculated: cue words, and where they stand."""

from collections.abc import Iterator

import numpy as np

from eti_core.events.candidates import Edges
from eti_core.events.context import TRIGGER, Context
from eti_core.learning.arrays import Indices, ranges
from eti_core.learning.hashed_features import Feature
from eti_core.learning.hashing import join, padded
from eti_core.learning.network import Inputs
from eti_core.learning.strings import stable_hash
from eti_core.parses.paths import Paths

# A corpus has a few hundred examples, too few to meet each word. What a class means is still learned.
CUES = {
    "not": "not n't never cannot neither nor",
    "no": "no none without little minimal negligible",
    "lack": "fail failure unable inability lack absence absent devoid insufficient incapable undetectable",
    "unaffected": "unaffected unchanged unaltered independent independently irrespective regardless "
    "ineffective dispensable insensitive unrelated unresponsive resistant refractory",
    "may": "may might could would should",
    "whether": "whether if how",
    "perhaps": "possible possibly possibility potential potentially probably probable likely perhaps "
    "putative presumably candidate",
    "suggest": "suggest propose hypothesize hypothesise hypothesis speculate postulate appear seem "
    "think believe suspect imply",
    "ask": "investigate examine study evaluate assess test determine explore analyze analyse elucidate "
    "clarify characterize address compare measure understand aim investigation evaluation assessment"
    " analysis",
    "unknown": "unknown unclear uncertain controversial poorly remain elusive",
}
_CLASSES = {word: stable_hash(name) for name, words in CUES.items() for word in words.split()}
DENIALS = frozenset(f"{CUES['not']} {CUES['no']}".split())
CUE_REACH = 20


def modification_inputs(context: Context, edges: Edges) -> Inputs:
    c, mentions = context, context.mentions
    triggers, owners, roles, fillers, _ = edges
    cue = padded(c.parses.lemmas.map(str.lower).apply(lambda lemma: _CLASSES.get(lemma, 0), np.uint64))
    cue[:-1][c.parses.words.isin("NO")] = 0  # Nitric oxide.
    is_held = np.isin(triggers, fillers)
    features = (
        *_trigger(c, cue, triggers, is_held),
        *_cues(c, cue, triggers, is_held),
        *_arguments(c, cue, triggers, owners, roles, fillers),
    )
    return Inputs.of(features, [c.vectors(mentions.heads[triggers]), is_held])


def _trigger(c: Context, cue: np.ndarray, triggers: Indices, is_held: np.ndarray) -> Iterator[Feature]:
    mentions = c.mentions
    word = mentions.heads[triggers]
    yield join("type", mentions.types.hashes[triggers], is_held)
    yield join("lemma", c.lemma[word])
    yield join("tag", c.tag[word], c.link[word])
    yield join("own cue", cue[word])
    yield join("prefix", c.parses.words[word].map(lambda text: text[:2].lower()).hashes)
    every = np.arange(len(word))
    for token in c.walk(c.left, mentions.first[triggers], 3):
        yield every, join("before", c.word[token])
    for token in c.walk(c.right, mentions.end[triggers] - 1, 2):
        yield every, join("after", c.word[token])
    for height, token in enumerate(c.walk(c.head, word, 3)):
        yield every, join(f"above {min(height, 1)}", c.word[token])
    owners, dependents = c.dependents(word)
    yield owners, join("dependent", c.link[dependents], c.word[dependents])
    yield _denials(cue, owners, dependents)


def _cues(c: Context, cue: np.ndarray, triggers: Indices, is_held: np.ndarray) -> Iterator[Feature]:
    """Each cue of the sentence that is near, with its way from the trigger."""
    word, rows = c.mentions.heads[triggers], c.mentions.sentence_rows[triggers]
    cues, bounds = np.flatnonzero(cue > 0), c.parses.sentence_bounds
    limits = np.maximum(bounds[rows], word - CUE_REACH), np.minimum(bounds[rows + 1], word + CUE_REACH)
    owners, places = ranges(*np.searchsorted(cues, limits))
    token, word = cues[places], word[owners]
    path = c.collapsed(Paths.between(c.head, word, token))
    steps, kind, precedes = c.steps(path), cue[token], token < word
    reached = c.reached(path)
    crosses = (
        np.bincount(path.owners[~path.is_last & (c.kind[reached] == TRIGGER)], minlength=len(owners)) > 0
    )
    descents = np.bincount(path.owners[~path.up], minlength=len(owners)).clip(0, 3)
    length = np.where(path.tops < 0, 9, path.lengths.clip(0, 5))
    triggers_so_far = np.cumsum(c.kind == TRIGGER)
    between = np.abs(triggers_so_far[word - 1 + ~precedes] - triggers_so_far[token]).clip(0, 2)
    distance = np.digitize(np.abs(word - token), [2, 3, 4, 6, 9, 14])
    yield owners, join("cue route", kind, path.whole(steps))
    yield owners, join("cue length", kind, length, crosses)
    yield owners, join("cue descents", kind, descents, crosses, precedes)
    yield owners, join("cue distance", kind, precedes, distance)
    yield owners, join("cue between", kind, precedes, between, is_held[owners])
    yield owners, join("cue first step", kind, path.at(path.is_first, steps), crosses, precedes)
    yield owners, join("cue word", c.lemma[token], crosses, length < 4)
    yield owners, join("cue top", kind, c.word[path.tops], crosses)
    yield owners, join("cue and trigger", kind, c.lemma[word], crosses, precedes)


def _arguments(
    c: Context, cue: np.ndarray, triggers: Indices, owners: Indices, roles: Indices, fillers: Indices
) -> Iterator[Feature]:
    """`A but not B` and `neither A nor B` negate an event from beside its argument."""
    mentions = c.mentions
    yield owners, join("role", roles, mentions.is_trigger[fillers])
    for distance, token in enumerate(c.walk(c.left, mentions.first[fillers], 3)):
        found = cue[token] > 0
        yield (
            owners[found],
            join(f"before the argument {distance}", cue[token], c.outline[c.left[token]])[found],
        )
        yield owners[found], join("near the argument", cue[token], mentions.is_trigger[fillers])[found]
    path = c.paths(triggers[owners], fillers)
    places, dependents = c.dependents(path.low)
    found = cue[dependents] > 0
    hashes = join("beside the path", cue[dependents], c.link[dependents], path.up[places])
    yield owners[path.owners[places[found]]], hashes[found]
    passes = c.kind[path.low[places]] != TRIGGER
    yield _denials(cue, owners[path.owners[places[passes]]], dependents[passes])


def _denials(cue: np.ndarray, owners: Indices, tokens: Indices) -> Feature:
    """One feature for `do not express A` and `express no A`, so that the common form teaches the rare one."""
    found = np.isin(cue[tokens], [_CLASSES["not"], _CLASSES["no"]])
    return owners[found], join("denial", found[found])
