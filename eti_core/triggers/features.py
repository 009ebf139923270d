"""The four groups of context features of Zhou et al., section 2.4, hashed over whole batches.

Index -1 stands for "no token". Each column of `Tokens` has a last cell for it, so a chain of
look-ups can run off a sentence's end or a tree's root without a test.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from eti_core.hashing import Hashes, join, padded
from eti_core.parses import Indices, Parses
from eti_core.strings import Strings, stable_hash
from eti_core.triggers.shortest_path import toward_nearest

BITS = 22
# The tokens that have a feature, and its value for each.
Feature = tuple[Indices, Hashes]


class Tokens:
    """Hashed columns of a batch, in which an entity stands as its type, as "protein" does in the paper.

    `in_dictionary` says of each token whether it is a known trigger word.
    """

    def __init__(self, parses: Parses, in_dictionary: NDArray[np.bool_]) -> None:
        self.parses = parses
        count = len(parses.words)
        first, end = parses.entity_tokens
        types = Strings.encode(parses.entities["type"].combine_chunks()).hashes
        entity = np.full(count, -1)
        for row in np.argsort(first - end, kind="stable").tolist():  # An inner entity hides the outer.
            entity[first[row] : end[row]] = row

        self.in_entity = entity >= 0
        self.type = np.append(padded(types)[entity], np.uint64(0))
        self.own_lemma = padded(parses.lemmas.hashes)
        self.lemma = np.where(self.type > 0, self.type, self.own_lemma)
        self.tag = padded(parses.tags.hashes)
        self.dependency = padded(parses.dependencies.hashes)
        self.head = np.append(parses.heads, -1)
        self.in_dictionary = np.append(in_dictionary, False)

        # A step to the side passes over the whole of an entity.
        own = np.arange(count)
        self.left = np.append(parses.neighbours(-1), -1)[
            np.append(np.where(self.in_entity, np.append(first, 0)[entity], own), -1)
        ]
        self.right = np.append(parses.neighbours(1), -1)[
            np.append(np.where(self.in_entity, np.append(end, 0)[entity] - 1, own), -1)
        ]


def context_features(tokens: Tokens, candidates: Indices) -> sparse.coo_array:
    """A row for each candidate token, and 2**BITS columns. Each group has an equal share of a row's norm."""
    groups = [hashed_cells(group(tokens, candidates), candidates, len(tokens.head)) for group in GROUPS]
    values = [(len(GROUPS) * np.bincount(rows)[rows]).astype(np.float32) ** -0.5 for rows, _ in groups]
    cells = np.concatenate(values), tuple(map(np.concatenate, zip(*groups, strict=True)))
    return sparse.coo_array(cells, shape=(len(candidates), 2**BITS))


def hashed_cells(
    features: Iterable[Feature], candidates: Indices, tokens: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The row and the column of each feature that a candidate has."""
    row_of = np.full(tokens, -1, np.int32)
    row_of[candidates] = np.arange(len(candidates))
    owners, hashes = (np.concatenate(parts) for parts in zip(*features, strict=True))
    kept = row_of[owners] >= 0
    return row_of[owners[kept]], (hashes[kept] >> np.uint64(64 - BITS)).astype(np.int32)


def _word(tokens: Tokens, at: Indices) -> Iterator[Feature]:
    """The word itself."""
    words = tokens.parses.words
    yield at, join("word", words.map(str.lower).hashes[at])
    yield at, join("lemma", tokens.own_lemma[at])
    yield at, join("tag", tokens.tag[at])
    yield at, join("lemma tag", tokens.own_lemma[at], tokens.tag[at])
    yield at, join("entity", tokens.type[at])
    flags = {
        "capital": words.apply(lambda word: word != word.lower(), bool)[at],
        "digit": words.apply(lambda word: any(map(str.isdigit, word)), bool)[at],
        "symbol": words.apply(lambda word: not word.isalnum(), bool)[at],
        "first": tokens.left[at] < 0,
        "in an entity": tokens.in_entity[at],
        "in the dictionary": tokens.in_dictionary[at],
        "hyphenated with a dictionary word": _hyphenated_with_trigger(tokens, at),
    }
    for name, flag in flags.items():
        yield at[flag], join(name, flag[flag])


def _hyphenated_with_trigger(tokens: Tokens, at: Indices) -> NDArray[np.bool_]:
    hyphen = np.append(tokens.parses.tags.isin("HYPH"), False)
    left, right = (
        hyphen[side[at]] & tokens.in_dictionary[side[side[at]]] for side in (tokens.left, tokens.right)
    )
    return left | right


def _letters(tokens: Tokens, at: Indices) -> Iterator[Feature]:
    """The word's character n-grams."""
    words = tokens.parses.words
    grams = [_character_grams(words.values[code]) for code in words.codes[at].tolist()]
    hashes = np.concatenate([np.empty(0, np.uint64), *grams])
    yield np.repeat(at, [len(of_word) for of_word in grams]), join("letters", hashes)


@lru_cache(maxsize=100_000)
def _character_grams(word: str) -> Hashes:
    marked = f"^{word.lower()[:30]}$"
    grams = [marked[start : start + n] for n in (2, 3, 4) for start in range(len(marked) - n + 1)]
    return np.array([stable_hash(gram) for gram in grams], np.uint64)


def _window(tokens: Tokens, at: Indices) -> Iterator[Feature]:
    """N-grams of the three words on each side, by position, and each side as a bag."""
    window = [at]
    for _ in range(3):
        window = [tokens.left[window[0]], *window, tokens.right[window[-1]]]
    lemmas = [tokens.lemma[place] for place in window]
    tags = [tokens.tag[place] for place in window]
    for start in range(7):
        if start != 3:
            yield at, join(f"bag {start < 3}", lemmas[start])
        for stop in range(start + 1, min(start + 4, 7) + 1):
            yield at, join(f"lemmas {start}", *lemmas[start:stop])
            if stop - start < 3:
                yield at, join(f"tags {start}", *tags[start:stop])


def _dependencies(tokens: Tokens, at: Indices) -> Iterator[Feature]:
    """Chains of one and two dependencies from the word, both up the tree and down it."""
    lemma, tag, label, head = tokens.lemma, tokens.tag, tokens.dependency, tokens.head
    low = np.flatnonzero((head[:-1] >= 0) & ~tokens.parses.dependencies.isin("punct"))
    high = head[low]
    yield at, join("label", label[at])
    for way, word, other in (("up", low, high), ("down", high, low)):
        yield word, join(f"{way} label", label[low])
        yield word, join(f"{way} label tag", label[low], tag[other])
        yield word, join(f"{way} label lemma", label[low], lemma[other])
        yield word, join(f"{way} own label", lemma[word], label[low])
        yield word, join(f"{way} own label lemma", lemma[word], label[low], lemma[other])
    low = low[head[high] >= 0]
    middle = head[low]
    high = head[middle]
    for way, word, other in (("up 2", low, high), ("down 2", high, low)):
        yield word, join(f"{way} labels", label[low], label[middle])
        yield word, join(f"{way} tags", tag[word], tag[middle], tag[other])
        yield word, join(f"{way} labels lemma", label[low], label[middle], lemma[other])
        yield word, join(f"{way} lemmas", lemma[middle], lemma[other])
        yield word, join(f"{way} own lemmas", lemma[word], lemma[middle], lemma[other])


def _shortest_path(tokens: Tokens, at: Indices) -> Iterator[Feature]:
    """The path to the nearest entity: its length, its walks and its n-grams."""
    following, lengths = toward_nearest(tokens.head[:-1], tokens.in_entity)
    yield at, join("path length", lengths[at])
    yield at, join("own path length", tokens.lemma[at], np.minimum(lengths[at], 3))

    upwards = following == tokens.head[:-1]
    edge = join("edge", upwards, np.where(upwards, tokens.dependency[:-1], tokens.dependency[following]))
    vertex = join("vertex", tokens.lemma, tokens.tag)
    at = at[lengths[at] > 0]
    path, whole = [at], join("path", edge[at])
    while len(at):
        path.append(following[path[-1]])
        yield at, join("vertex walk", vertex[path[-2]], edge[path[-2]], vertex[path[-1]])
        if len(path) > 2:
            yield at, join("edge walk", edge[path[-3]], vertex[path[-2]], edge[path[-2]])
        for n in range(2, min(len(path), 4) + 1):
            yield at, join("vertices", *(vertex[place] for place in path[-n:]))
            if n < len(path):
                yield at, join("edges", *(edge[place] for place in path[-n - 1 : -1]))

        done = tokens.in_entity[path[-1]]
        goal = tokens.type[path[-1][done]]
        yield at[done], join("nearest type", goal)
        yield at[done], join("own nearest type", tokens.lemma[at[done]], goal)
        yield at[done], whole[done]
        yield at[done], join("path type", whole[done], goal)
        at, path = at[~done], [place[~done] for place in path]
        whole = join("path", whole[~done], edge[path[-1]])


GROUPS = (_word, _letters, _window, _dependencies, _shortest_path)
