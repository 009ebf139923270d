"""Pairs of concepts: all that one abstract has on two things."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import sparse

from eti_core.claims.pairs.candidates import MAX_CONCEPTS, Candidates
from eti_core.claims.pairs.scheme import DISEASE, TYPES
from eti_core.claims.pairs.sections import LABELLED, sections_of
from eti_core.learning.arrays import Doubles, Floats, Indices, Mask, highest, ranges, ranks
from eti_core.learning.hashed_features import Feature
from eti_core.learning.hashing import join
from eti_core.learning.network import Inputs
from eti_core.learning.strings import Strings

LOWEST = -12.0
"""The score of two concepts that share no sentence."""
FAR = 99


class ConceptPairs:
    """Those that share a sentence, and any two of a text's most frequent.

    `of_pairs` has the place of each pair of mentions, and `of_members` the concept of each mention.
    """

    def __init__(self, pairs: Candidates) -> None:
        self.pairs, cast, members = pairs, pairs.cast, pairs.members
        self._origin = cast.concepts[members].min()
        self.of_members = cast.concepts[members] - self._origin
        _, firsts, self.counts = np.unique(self.of_members, return_index=True, return_counts=True)
        self.openers = members[firsts]
        self.types, self.texts = cast.types[self.openers], cast.mentions.pmids[self.openers]

        frequent = np.flatnonzero(ranks(self.texts, -self.counts) < MAX_CONCEPTS)
        texts = self.texts[frequent]
        owners, others = ranges(np.arange(len(frequent)) + 1, np.searchsorted(texts, texts, "right"))
        one, other = frequent[owners], frequent[others]
        wanted = (self.types[one] != DISEASE) | (self.types[other] != DISEASE)
        near = self._keys(*(cast.concepts[at] - self._origin for at in (pairs.first, pairs.second)))
        self._known, places = np.unique(
            np.append(near, self._keys(one[wanted], other[wanted])), return_inverse=True
        )
        self.of_pairs = places[: len(pairs)]
        self.first, self.second = np.divmod(self._known, len(self.counts))

    def __len__(self) -> int:
        return len(self.first)

    def are(self, first: int, second: int) -> Mask:
        return (self.types[self.first] == first) & (self.types[self.second] == second)

    @cached_property
    def sizes(self) -> Indices:
        """How many candidates each has."""
        return np.bincount(self.of_pairs, minlength=len(self))

    @cached_property
    def confidence(self) -> Doubles:
        """For each concept, the mean of its mentions'."""
        return np.bincount(self.of_members, self.pairs.cast.confidence[self.pairs.members]) / self.counts

    def highest(self, values: np.ndarray, otherwise: float = LOWEST) -> Floats:
        """Of the values of each one's candidates."""
        return highest(self.of_pairs, values, len(self), otherwise)

    def pooled(self, scores: Floats) -> Floats:
        """The log-sum-exp of each column over each one's candidates: any of them may show the relation."""
        cells = np.ones(len(scores), np.float32), (self.of_pairs, np.arange(len(scores)))
        odds = sparse.csr_array(cells, (len(self), len(scores))) @ np.exp(scores.clip(-30, 30))
        return np.log(odds + np.exp(LOWEST)).astype(np.float32)

    def nearest_mentions(self, place: int) -> tuple[int, int]:
        """The mentions of a pair's two concepts that are closest in the text."""
        members, bounds = self._by_concept
        one, other = (members[bounds[at[place]] : bounds[at[place] + 1]] for at in (self.first, self.second))
        tokens = self.pairs.cast.mentions.first
        after = np.searchsorted(other, one)
        beside = other.take([after - 1, after], mode="clip")
        side, at = divmod(np.abs(tokens[beside] - tokens[one]).argmin(), len(one))
        return int(one[at]), int(beside[side, at])

    @cached_property
    def _by_concept(self) -> tuple[Indices, Indices]:
        """The mentions, and where those of each concept start."""
        return self.pairs.members[np.argsort(self.of_members, kind="stable")], np.append(
            0, self.counts.cumsum()
        )

    def inputs(self, of_pairs: Inputs) -> Inputs:
        """The features of all of each one's candidates together, with those of the two concepts."""
        own, hashed = Inputs.of(self._features(), [np.log1p(self.numbers.clip(0)) / 2]), of_pairs.hashed
        rows = self.of_pairs.astype(np.int32)[hashed.row]
        values = np.append(own.hashed.data, hashed.data * self.sizes.clip(1).astype(np.float32)[rows] ** -0.7)
        places = np.append(own.hashed.row, rows), np.append(own.hashed.col, hashed.col)
        return Inputs(sparse.coo_array((values, places), shape=own.hashed.shape), own.numbers)

    @cached_property
    def numbers(self) -> Floats:
        """How often and where each of the two occurs, and the two together."""
        of_concepts = np.column_stack(list(self._prominence()))
        one, other = of_concepts[self.first], of_concepts[self.second]
        return np.column_stack([one, other, *self._company()]).astype(np.float32)

    @cached_property
    def _sentence_places(self) -> tuple[Indices, Indices]:
        """How many sentences of its text come before each of the batch's, and how many after."""
        pmids = self.pairs.cast.parses.sentences["pmid"].to_numpy()
        rows = np.arange(len(pmids))
        return rows - np.searchsorted(pmids, pmids), np.searchsorted(pmids, pmids, "right") - 1 - rows

    @cached_property
    def _sections(self) -> Indices:
        return sections_of(self.pairs.cast.parses)

    def _prominence(self) -> Iterator[np.ndarray]:
        cast, members, count = self.pairs.cast, self.pairs.members, len(self.counts)
        before, after = (at[cast.mentions.sentence_rows[members]] for at in self._sentence_places)
        depth = before / (before + after).clip(1)
        kind = np.unique(self.texts * len(TYPES) + self.types, return_inverse=True)[1]
        text = np.unique(self.texts, return_inverse=True)[1]
        yield from (self.types, self.counts, ranks(kind, -self.counts))
        yield self.counts / highest(kind, self.counts, count)[kind]
        yield self.counts / np.bincount(text, self.counts)[text]
        yield from (np.bincount(kind)[kind], np.bincount(text)[text])
        in_title = highest(self.of_members, before == 0, count)
        yield from (in_title, np.bincount(kind, in_title)[kind])
        yield from (highest(self.of_members, values, count) for values in (after < 2, depth, 1 - depth))
        sections = self._sections[cast.mentions.sentence_rows[members]]
        yield from (highest(self.of_members, sections == section, count) for section in LABELLED)
        yield self.confidence
        yield highest(self.of_members, (cast.mentions.end - cast.mentions.first)[members], count)
        yield self._identifiers.apply(lambda id: 0 if not id else 1 if id.startswith("FPLX:") else 2, int)

    def _company(self) -> Iterator[np.ndarray]:
        pairs, rows = self.pairs, self.pairs.cast.mentions.sentence_rows[self.pairs.members]
        before, after = (at[pairs.sentence_rows] for at in self._sentence_places)
        depth = before / (before + after).clip(1)
        sentences = np.bincount(self.of_pairs, pairs.nearness == 0, len(self))
        yield from (
            self.sizes,
            sentences,
            sentences / self.counts[self.first],
            sentences / self.counts[self.second],
        )
        yield from (self.highest(values, -1) for values in (before == 0, after == 0, depth, 1 - depth))
        yield from (self.highest(self._sections[pairs.sentence_rows] == section, 0) for section in LABELLED)
        crowd = np.bincount(pairs.sentence_rows)[pairs.sentence_rows]
        yield from (-self.highest(-values, -FAR) for values in (pairs.gap, pairs.bare.lengths, crowd))
        cells = np.ones(len(rows), np.float32), (self.of_members, rows)
        occurs = sparse.csr_array(cells, (len(self.counts), rows.max() + 1))
        following = occurs[:, :-1] @ occurs[:, 1:].T
        yield cells_of(following + following.T, self.first, self.second)
        # A variant's identifier starts with its gene's.
        genes = self._identifiers.map(_gene_of).hashes
        yield (genes[self.first] == genes[self.second]) & ~self._identifiers.isin("")[self.first]

    def _features(self) -> Iterator[Feature]:
        cast, types = self.pairs.cast, join("types", self.types[self.first], self.types[self.second])
        keys, words = self._identifiers.hashes, cast.context.lemma[cast.mentions.heads[self.openers]]
        yield join("together", types, self.sizes.clip(0, 3))
        yield join("concepts", keys[self.first], keys[self.second])
        for at, other in ((self.first, self.second), (self.second, self.first)):
            yield join("concept", keys[at])
            yield join("concept and type", keys[at], self.types[other])
            yield join("word and type", words[at], self.types[other])

    @cached_property
    def _identifiers(self) -> Strings:
        return Strings.encode([self.pairs.cast.named[at].concept_id or "" for at in self.openers.tolist()])

    def _keys(self, one: Indices, other: Indices) -> Indices:
        count = len(self.counts)
        turned = self.types[one] * count + one > self.types[other] * count + other
        return np.where(turned, other * count + one, one * count + other)


def cells_of(matrix: sparse.csr_array, rows: Indices, columns: Indices) -> Floats:
    """SciPy answers with a sparse array when it is asked for no cells."""
    return matrix[rows, columns] if len(rows) else np.zeros(0, np.float32)


def _gene_of(id: str) -> str:
    return id.partition("#")[0]
