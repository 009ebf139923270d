"""The four groups of context features of Zhou et al., section 2.4, hashed over whole batches.

Index -1 stands for "no token". Each column of `Tokens` has a last cell for it, so a chain of
look-ups can run off a sentence's end or a tree's root without a test.
"""

from collections.abc import Iterator

import numpy as np

from eti_core.events.tree import Tree
from eti_core.learning.arrays import Indices, Mask, distinct, last_covering, ranges
from eti_core.learning.hashed_features import Feature, Group
from eti_core.learning.hashing import join, padded
from eti_core.learning.strings import stable_hashes
from eti_core.parses import Parses
from eti_core.parses.shortest_path import toward_nearest

GROUPS = 5
MAX_LETTERS = 30


class Tokens:
    """Hashed columns of a batch, in which an entity stands as its type, as "protein" does in the paper.

    `in_dictionary` says of each token whether it is a known trigger word.
    """

    def __init__(self, parses: Parses, in_dictionary: Mask) -> None:
        self.parses = parses
        count, tree = len(parses.words), parses.once(Tree)
        first, end = parses.entity_tokens
        types = parses.entity_types.hashes
        # An inner entity hides the outer.
        by_length = np.argsort(first - end, kind="stable")
        entity = np.append(by_length, -1)[last_covering(first[by_length], end[by_length], count)]
        covered = np.flatnonzero(entity >= 0)

        self.in_entity = entity >= 0
        self.type = np.append(padded(types)[entity], np.uint64(0))
        self.own_lemma = padded(parses.lemmas.hashes)
        self.lemma = np.where(self.type > 0, self.type, self.own_lemma)
        self.tag, self.dependency, self.head = tree.tag, tree.label, tree.head
        self.in_dictionary = np.append(in_dictionary, False)

        # A step to the side passes over the whole of an entity.
        self.left, self.right = tree.left.copy(), tree.right.copy()
        self.left[covered], self.right[covered] = (
            tree.left[first[entity[covered]]],
            tree.right[end[entity[covered]] - 1],
        )

    def rows_of(self, candidates: Indices) -> Indices:
        """Each token's place among the candidates, or -1."""
        rows = np.full(len(self.head), -1)
        rows[candidates] = np.arange(len(candidates))
        return rows


def context_features(tokens: Tokens, at: Indices) -> list[Group]:
    """A row for each candidate token. Each group has an equal share of a row's norm."""
    words = tokens.parses.words.map(str.lower)[at]
    return [
        Group.with_norm(GROUPS, _word(tokens, at), len(at)),
        Group.with_norm(GROUPS, _letters(words.values), len(words.values), shared=words.codes),
        Group.with_norm(GROUPS, _window(tokens, at), len(at)),
        Group.with_norm(GROUPS, _dependencies(tokens, at), len(at)),
        Group.with_norm(GROUPS, _shortest_path(tokens, at), len(at)),
    ]


def _word(tokens: Tokens, at: Indices) -> Iterator[Feature]:
    """The word itself."""
    words = tokens.parses.words[at]
    yield join("word", tokens.parses.words.map(str.lower).hashes[at])
    yield join("lemma", tokens.own_lemma[at])
    yield join("tag", tokens.tag[at])
    yield join("lemma tag", tokens.own_lemma[at], tokens.tag[at])
    yield join("entity", tokens.type[at])
    flags = {
        "capital": words.apply(lambda word: word != word.lower(), bool),
        "digit": words.apply(lambda word: not word.isalpha() and any(map(str.isdigit, word)), bool),
        "symbol": ~words.apply(str.isalnum, bool),
        "first": tokens.left[at] < 0,
        "in an entity": tokens.in_entity[at],
        "in the dictionary": tokens.in_dictionary[at],
        "hyphenated with a dictionary word": _hyphenated_with_trigger(tokens, at),
    }
    for name, flag in flags.items():
        yield np.flatnonzero(flag), join(name, flag[flag])


def _hyphenated_with_trigger(tokens: Tokens, at: Indices) -> Mask:
    hyphen = np.append(tokens.parses.tags.isin("HYPH"), False)
    left, right = (
        hyphen[side[at]] & tokens.in_dictionary[side[side[at]]] for side in (tokens.left, tokens.right)
    )
    return left | right


def _letters(words: list[str]) -> Iterator[Feature]:
    """The character n-grams of each word. Each distinct one is hashed once."""
    marked = [f"^{word[:MAX_LETTERS]}$" for word in words]
    text, lengths = "".join(marked), np.fromiter(map(len, marked), np.int64)
    letters, ends = np.frombuffer(text.encode("utf-32-le"), np.uint32), lengths.cumsum()
    for n in (2, 3, 4):
        owners, starts = ranges(ends - lengths, ends - n + 1)
        examples, codes = distinct(join("gram", *(letters[starts + place] for place in range(n))))
        hashes = stable_hashes([text[start : start + n] for start in starts[examples].tolist()])
        yield owners, join("letters", hashes)[codes]


def _window(tokens: Tokens, at: Indices) -> Iterator[Feature]:
    """N-grams of the three words on each side, by position, and each side as a bag."""
    window = [at]
    for _ in range(3):
        window = [tokens.left[window[0]], *window, tokens.right[window[-1]]]
    lemmas = [tokens.lemma[place] for place in window]
    tags = [tokens.tag[place] for place in window]
    for start in range(7):
        if start != 3:
            yield join(f"bag {start < 3}", lemmas[start])
        for stop in range(start + 1, min(start + 4, 7) + 1):
            yield join(f"lemmas {start}", *lemmas[start:stop])
            if stop - start < 3:
                yield join(f"tags {start}", *tags[start:stop])


def _dependencies(tokens: Tokens, at: Indices) -> Iterator[Feature]:
    """Chains of one and two dependencies from the word, both up the tree and down it."""
    lemma, tag, label, head = tokens.lemma, tokens.tag, tokens.dependency, tokens.head
    rows = tokens.rows_of(at)
    dependents = np.flatnonzero((head[:-1] >= 0) & ~tokens.parses.dependencies.isin("punct"))
    yield join("label", label[at])
    for way, word, other in (("up", dependents, head[dependents]), ("down", head[dependents], dependents)):
        wanted = np.flatnonzero(rows[word] >= 0)
        word, other, link = word[wanted], other[wanted], label[dependents[wanted]]
        row = rows[word]
        yield row, join(f"{way} label", link)
        yield row, join(f"{way} label tag", link, tag[other])
        yield row, join(f"{way} label lemma", link, lemma[other])
        yield row, join(f"{way} own label", lemma[word], link)
        yield row, join(f"{way} own label lemma", lemma[word], link, lemma[other])
    dependents = dependents[head[head[dependents]] >= 0]
    above = head[head[dependents]]
    for way, word, other in (("up 2", dependents, above), ("down 2", above, dependents)):
        wanted = np.flatnonzero(rows[word] >= 0)
        word, other, low = word[wanted], other[wanted], dependents[wanted]
        row, middle = rows[word], head[low]
        yield row, join(f"{way} labels", label[low], label[middle])
        yield row, join(f"{way} tags", tag[word], tag[middle], tag[other])
        yield row, join(f"{way} labels lemma", label[low], label[middle], lemma[other])
        yield row, join(f"{way} lemmas", lemma[middle], lemma[other])
        yield row, join(f"{way} own lemmas", lemma[word], lemma[middle], lemma[other])


def _shortest_path(tokens: Tokens, at: Indices) -> Iterator[Feature]:
    """The path to the nearest entity: its length, its walks and its n-grams."""
    following, lengths = toward_nearest(tokens.head[:-1], tokens.in_entity)
    yield join("path length", lengths[at])
    yield join("own path length", tokens.lemma[at], np.minimum(lengths[at], 3))

    upwards = following == tokens.head[:-1]
    edge = join("edge", upwards, np.where(upwards, tokens.dependency[:-1], tokens.dependency[following]))
    vertex = join("vertex", tokens.lemma, tokens.tag)
    rows = np.flatnonzero(lengths[at] > 0)
    path, whole = [at[rows]], join("path", edge[at[rows]])
    while len(rows):
        path.append(following[path[-1]])
        vertices, edges = [vertex[place] for place in path[-4:]], [edge[place] for place in path[-5:-1]]
        yield rows, join("vertex walk", vertices[-2], edges[-1], vertices[-1])
        if len(path) > 2:
            yield rows, join("edge walk", edges[-2], vertices[-2], edges[-1])
        for n in range(2, len(vertices) + 1):
            yield rows, join("vertices", *vertices[-n:])
            if n < len(path):
                yield rows, join("edges", *edges[-n:])

        arrived = tokens.in_entity[path[-1]]
        done, going = np.flatnonzero(arrived), np.flatnonzero(~arrived)
        goal = tokens.type[path[-1][done]]
        yield rows[done], join("nearest type", goal)
        yield rows[done], join("own nearest type", tokens.lemma[path[0][done]], goal)
        yield rows[done], whole[done]
        yield rows[done], join("path type", whole[done], goal)
        rows, path = rows[going], [place[going] for place in path]
        whole = join("path", whole[going], edge[path[-1]])
