"""The features of a frame: its edges' probabilities beside those of their rivals, and how its parts fit."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy import sparse
from scipy.special import logit

from eti_core.events.context import PLAIN
from eti_core.events.frames import Frames
from eti_core.events.grammar import MAX_ARGUMENTS
from eti_core.events.topics import topics
from eti_core.learning.arrays import Floats, Indices, highest, ranges
from eti_core.learning.hashed_features import Feature
from eti_core.learning.hashing import Hashes, join, padded
from eti_core.learning.network import Inputs


def frame_inputs(frames: Frames) -> Inputs:
    shape = join("shape", *frames.role[frames.members].T)
    features = (
        *_trigger(frames, shape),
        *_arguments(frames),
        *_left_over(frames, shape),
        *_argument_pairs(frames),
    )
    numbers = [*_own_numbers(frames), *_rival_numbers(frames), *_graph_numbers(frames)]
    if frames.pairs.context.version > 1:
        features += (*_topics(frames, shape),)
        numbers += _scales(frames.mentions.rival_confidence[frames.triggers])
        numbers += _scales(frames.verdicts[frames.triggers])
        numbers += _scales(frames.verdicts[frames.filler[frames.members]].min(axis=1))
    return Inputs.of(features, numbers)


def _trigger(frames: Frames, shape: Hashes) -> Iterator[Feature]:
    c, mentions, at = frames.pairs.context, frames.mentions, frames.triggers
    word, type = mentions.heads[at], mentions.types.hashes[at]
    yield shape
    yield join("type", type)
    yield join("type and shape", type, shape)
    yield join("lemma", c.lemma[word], type)
    yield join("lemma and shape", c.lemma[word], shape)
    yield join("tag and shape", c.tag[word], c.is_passive[word], shape)
    yield join("link and shape", c.link[word], shape)
    yield join("before", c.word[c.left[mentions.first[at]]], shape)
    yield join("after", c.word[c.right[mentions.end[at] - 1]], shape)
    yield join("filler types", type, shape, *padded(mentions.types.hashes)[frames.filler[frames.members]].T)
    owners, dependents = c.dependents(word)
    yield owners, join("dependent", c.link[dependents], shape[owners])


def _topics(frames: Frames, shape: Hashes) -> Iterator[Feature]:
    c, mentions, at = frames.pairs.context, frames.mentions, frames.triggers
    for name, topic in topics(c.parses, mentions.pmids[at]).items():
        yield join(name, topic)
        yield join(f"{name} and shape", topic, mentions.types.hashes[at], shape)
        yield join(f"{name} and lemma", topic, mentions.types.hashes[at], c.lemma[mentions.heads[at]])


def _arguments(frames: Frames) -> Iterator[Feature]:
    c, mentions = frames.pairs.context, frames.mentions
    owners, places = np.nonzero(frames.members >= 0)
    edges = frames.members[owners, places]
    role, filler, types = frames.role[edges], frames.filler[edges], mentions.types.hashes
    yield owners, join("filler type", role, types[filler])
    yield owners, join("type and filler type", role, types[filler], types[frames.triggers[owners]])
    yield owners, join("filler", c.lemma[mentions.heads[filler]], types[filler])
    yield owners, join("route", role, frames.pairs.route[frames.pair[edges]])
    yield owners, join("filler's link", role, c.link[mentions.heads[filler]])
    around = c.outline[c.left[mentions.first[filler]]], c.outline[c.right[mentions.end[filler] - 1]]
    yield owners, join("around the filler", *around)


def _left_over(frames: Frames, shape: Hashes) -> Iterator[Feature]:
    """Signs that the true argument is no mention, as `memory` in `affects memory in mice`."""
    c, mentions, path = frames.pairs.context, frames.mentions, frames.pairs.bare
    word, pairs = mentions.heads[frames.triggers], frames.pair[frames.members]
    full = frames.pairs.full
    # A path between two triggers on one word has no step, and must not seem to open with token 0.
    opening = np.full(len(full.tops) + 1, -1)
    opening[full.owners[full.is_first]] = full.low[full.is_first]
    owners, dependents = c.dependents(word)
    unused = (opening[pairs].T.take(owners, axis=1) != dependents).all(axis=0)
    owners, dependents = owners[unused], dependents[unused]
    yield owners, join("unused", c.link[dependents], c.kind[dependents])
    yield owners, join("unused and shape", c.link[dependents], c.kind[dependents], shape[owners])

    passed = c.reached(path)
    plain = ~path.is_last & c.is_noun[passed] & (c.kind[passed] == PLAIN)
    counts = np.bincount(path.owners[plain], minlength=len(path.tops)).clip(0, 3)
    owners, places = np.nonzero(frames.members >= 0)
    pair, role = pairs[owners, places], frames.role[frames.members[owners, places]]
    yield owners, join("nouns passed", role, counts[pair])
    yield owners, join("last step", role, counts[pair] > 0, path.at(path.is_last, c.steps(path))[pair])


def _argument_pairs(frames: Frames) -> Iterator[Feature]:
    """Two proteins in a list bind a third each, while two on either side of `binds` bind each other."""
    c, mentions = frames.pairs.context, frames.mentions
    places = np.array(list(combinations(range(MAX_ARGUMENTS), 2)))
    owners, which = np.nonzero(frames.members[:, places[:, 1]] >= 0)
    one, other = (frames.members[owners, places[which, side]] for side in (0, 1))
    a, b, trigger = frames.filler[one], frames.filler[other], frames.triggers[owners]
    roles, type = join("roles", frames.role[one], frames.role[other]), mentions.types.hashes[trigger]
    path = c.bare(c.collapsed(c.paths(a, b)))
    route, routes = path.whole(c.steps(path)), frames.pairs.route
    same_route = routes[frames.pair[one]] == routes[frames.pair[other]]
    yield owners, join("route between", roles, route)
    yield owners, join("length between", roles, path.lengths, same_route)
    yield owners, join("same route", roles, type, same_route)
    yield owners, join("both routes", roles, routes[frames.pair[one]], routes[frames.pair[other]])
    yield owners, join("order", roles, a < b, a < trigger, b < trigger, c.tag[mentions.heads[trigger]])
    yield owners, join("order and type", roles, a < b, a < trigger, b < trigger, type)
    yield owners, join("apart", roles, np.abs(a - b).clip(0, 4))
    yield owners, join("same word", roles, c.lemma[mentions.heads[a]] == c.lemma[mentions.heads[b]])


def _own_numbers(frames: Frames) -> Iterator[np.ndarray]:
    chances, confidence = frames.chance[frames.members], frames.mentions.confidence
    filled = frames.members >= 0
    yield from _scales(confidence[frames.triggers])
    yield from _scales(chances.min(axis=1))
    yield from _scales(chances.prod(axis=1))
    yield from _scales(np.append(confidence, 1)[frames.filler[frames.members]].prod(axis=1))
    roles = frames.role[frames.members]
    for role in range(frames.probabilities.shape[1]):
        yield (chances * (roles == role)).max(axis=1)
    yield filled.sum(axis=1) / 2


def _rival_numbers(frames: Frames) -> Iterator[np.ndarray]:
    """The trigger's likeliest edges that the frame leaves out."""
    bounds = (np.searchsorted(frames.edge_triggers, frames.triggers, side) for side in ("left", "right"))
    owners, edges = ranges(*bounds)
    left_out = (frames.members.T.take(owners, axis=1) != edges).all(axis=0)
    owners, edges = owners[left_out], edges[left_out]
    members, chance = frames.members.T.take(owners, axis=1), frames.chance[edges]
    same_role = frames.role.take(members) == frames.role[edges]
    same_filler = (frames.filler.take(members) == frames.filler[edges]).any(axis=0)
    routes = padded(frames.pairs.route)[frames.pair]
    same_route = (same_role & (routes.take(members) == routes[edges])).any(axis=0)
    lead = chance - np.where(same_role, frames.chance.take(members), 1).min(axis=0)
    replaces = same_role.any(axis=0)

    def best(wanted: np.ndarray, values: Floats = chance) -> Floats:
        return highest(owners, values * wanted, len(frames.triggers))

    yield from _scales(best(~replaces & ~same_filler))
    yield best(same_filler)
    yield best(same_route)
    yield best(replaces & ~same_route)
    yield best(replaces & ~same_route, lead)
    yield np.bincount(owners, chance, len(frames.triggers)).clip(0, 4) / 2


def _graph_numbers(frames: Frames) -> Iterator[np.ndarray]:
    """What the rest of the sentence does with the frame's mentions."""
    pairs, count = frames.pairs, len(frames.mentions)
    linked = frames.probabilities.sum(axis=1)
    likely = linked > 0.02
    cells = linked[likely], (pairs.triggers[likely], pairs.others[likely])
    graph = sparse.csr_array(cells, shape=(count + 1, count + 1))
    as_argument, best_edge = graph.sum(axis=0), highest(pairs.triggers, linked, count + 1)
    yield as_argument[frames.triggers].clip(0, 2)
    yield best_edge[frames.triggers]

    fillers, filled = frames.filler[frames.members], frames.members >= 0
    nested = np.append(frames.mentions.is_trigger, False)[fillers]
    yield nested.sum(axis=1) / 2
    yield np.where(nested, best_edge[fillers], 1).min(axis=1)

    def of_members(matrix: sparse.csr_array) -> Floats:
        return _cells(matrix.tocsr(), np.append(frames.edge_triggers, -1), frames.filler)[frames.members]

    yield np.where(filled, as_argument[fillers] - of_members(graph), 0).max(axis=1).clip(0, 2)
    yield of_members(graph.T).max(axis=1)
    # The filler belongs to a nested event; holds another filler; or belongs to an event that holds this one.
    for two_steps in (graph @ graph, graph @ graph.T, graph.T @ graph):
        yield of_members(two_steps).max(axis=1).clip(0, 2)
    yield (_cells(graph, fillers[:, 0], fillers[:, 1]) + _cells(graph, fillers[:, 1], fillers[:, 0]))


def _cells(matrix: sparse.csr_array, rows: Indices, columns: Indices) -> Floats:
    values = np.zeros(rows.shape, np.float32)
    if (real := (rows >= 0) & (columns >= 0)).any():
        values[real] = matrix[rows[real], columns[real]]
    return values


def _scales(probability: Floats) -> tuple[Floats, Floats]:
    return 2 * probability - 1, logit(probability.clip(0.005, 0.995)) / 2
