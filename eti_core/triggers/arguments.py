"""Hashed features that say whether a word has what an event needs: something for it to happen to."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from eti_core.embeddings.vocabulary import normalize
from eti_core.hashing import join, padded
from eti_core.parses import Indices
from eti_core.triggers.features import BITS, Feature, hashed_cells
from eti_core.triggers.surroundings import Surroundings

# About one over the root of a row's number of features. Rows are not scaled one by one, since a link
# should count the same however many others there are.
SCALE = 0.12
DISTANCES = (1, 2, 3, 5, 8, 13)
RATES = (0.01, 0.1, 0.3, 0.5, 0.7, 0.85)


def argument_features(around: Surroundings, at: Indices) -> sparse.coo_array:
    """Each template is joined with the word's stem, with its usual type, and with whether it has one."""
    stem = padded(around.tokens.parses.words.map(normalize).hashes)
    keys = {"stem": stem, "type": around.usual_type, "any": around.usual_type > 0}
    features = list(_usage(around, at, stem))
    for owners, hashes in [*_linked(around, at), *_nearby(around, at)]:
        features += [(owners, join(name, key[owners], hashes)) for name, key in keys.items()]
    rows, columns = hashed_cells(features, at, len(stem))
    return sparse.coo_array(
        (np.full(len(rows), SCALE, np.float32), (rows, columns)), shape=(len(at), 2**BITS)
    )


def _usage(around: Surroundings, at: Indices, stem: np.ndarray) -> Iterator[Feature]:
    usual, tokens = around.usual_type[at], around.tokens
    rate = np.where(around.usage[at].any(axis=1), np.digitize(around.rate[at], RATES), len(RATES) + 1)
    yield at, join("stem", stem[at])
    yield at, join("stem label", stem[at], tokens.dependency[at])
    yield at, join("rate", rate)
    yield at, join("type rate", usual, rate)
    yield at, join("type tag", usual, tokens.tag[at])


def _linked(around: Surroundings, at: Indices) -> Iterator[Feature]:
    high, low, labels = around.links
    for way, word, other in (("down", high, low), ("up", low, high)):
        wanted = np.isin(word, at, kind="table")
        word, other, label = word[wanted], other[wanted], labels[wanted]
        yield word, join(f"{way} kind", around.kind[other])
        yield word, join(f"{way} label kind", label, around.kind[other])
        yield word, join(f"{way} label coarse kind", label, around.coarse_kind[other])
        yield word, join(f"{way} label lemma", label, around.tokens.own_lemma[other])


def _nearby(around: Surroundings, at: Indices) -> Iterator[Feature]:
    for name, step in (("left", around.tokens.left), ("right", around.tokens.right)):
        yield at, join(name, around.kind[step[at]])
        yield at, join(f"{name} two", around.kind[step[at]], around.kind[step[step[at]]])
    for number, (other, distance) in enumerate(around.nearest):
        yield at, join(f"nearest {number}", around.kind[other[at]])
        yield at, join(f"distance {number}", np.digitize(distance[at], DISTANCES))
    yield at, join("sides with an entity", *(other[at] >= 0 for other, _ in around.nearest[:2]))
