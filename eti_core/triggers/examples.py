"""A labelled corpus as the SVMs see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from eti_core.errors import EtiError
from eti_core.parses import Indices, Parses
from eti_core.triggers.kernels import KERNELS, Candidates, Vectors
from eti_core.triggers.lexicon import Lexicon
from eti_core.triggers.mkl import Block
from eti_core.triggers.model import column_index, known_columns

TOO_SMALL = "the corpus is too small to train a trigger model: each type needs triggers in several documents"
MIN_EXAMPLES = 3
MIN_FEATURE_COUNT = 2


@dataclass(frozen=True)
class Examples:
    """A row for each candidate word, with a block of features for each kernel."""

    lexicon: Lexicon
    tokens: Indices
    documents: Indices
    blocks: list[Block]
    # The hash of each column of the sparse blocks, by kernel.
    hashes: dict[str, NDArray[np.int32]]
    targets: NDArray[np.bool_]
    # A word within a trigger of several words is neither a right example nor a wrong one.
    usable: NDArray[np.bool_]

    @classmethod
    def of(cls, parses: Parses, triggers: pa.Table, vectors: Vectors, kernels: Sequence[str]) -> Self:
        """A trigger of one word, hyphenated or not, labels its last token."""
        first, end = parses.locate_rows(triggers)
        is_word = np.array([len(text.split()) == 1 for text in parses.texts(first, end)], bool)
        in_phrase = np.zeros(len(parses.words), bool)
        for start, stop in zip(first[~is_word], end[~is_word], strict=True):
            in_phrase[start:stop] = True
        first, last, kinds = first[is_word], end[is_word] - 1, np.array(triggers["type"].to_pylist())[is_word]
        in_phrase[last] = False

        lexicon = Lexicon.read(parses, first, last, kinds, MIN_EXAMPLES)
        tokens = lexicon.candidates(parses)
        targets = np.column_stack([np.isin(tokens, last[kinds == kind]) for kind in lexicon.types])
        usable = ~in_phrase[tokens]
        if not learnable(targets[usable]).all():
            raise EtiError(TOO_SMALL)

        words = Candidates(parses, tokens, _triggers_elsewhere(parses, last), vectors)
        blocks, hashes = [], {}
        for name in kernels:
            block = KERNELS[name](words)
            if sparse.issparse(block):
                hashes[name] = np.flatnonzero(np.bincount(block.col) >= MIN_FEATURE_COUNT).astype(np.int32)
                block = known_columns(block, column_index(hashes[name])).tocsr()
            blocks.append(block)
        return cls(lexicon, tokens, parses.pmids[tokens], blocks, hashes, targets, usable)

    def rows(self, wanted: NDArray[np.bool_]) -> list[Block]:
        return [block[wanted] for block in self.blocks]


def learnable(targets: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which types have both right and wrong examples."""
    return targets.any(axis=0) & ~targets.all(axis=0)


def _triggers_elsewhere(parses: Parses, triggers: Indices) -> NDArray[np.bool_]:
    """Whether each token's lemma is a trigger in another document.

    With its own document's triggers in the dictionary, every training trigger would be a known word,
    and the model would learn never to find a new one.
    """
    lemmas, count = parses.lemmas.codes, len(parses.lemmas.values)
    earliest, latest = np.full(count, np.iinfo(np.int64).max), np.full(count, -1)
    np.minimum.at(earliest, lemmas[triggers], parses.pmids[triggers])
    np.maximum.at(latest, lemmas[triggers], parses.pmids[triggers])
    return (earliest[lemmas] < parses.pmids) | (latest[lemmas] > parses.pmids)
