"""A batch's tokens, for rules that look at a few of them at a time. Token -1 is outside the sentence."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from eti_core.events.relations.event_graph import Node
from eti_core.events.tree import Tree
from eti_core.learning.arrays import ranges
from eti_core.learning.strings import Strings
from eti_core.parses import Parses
from eti_core.parses.links import has_dependent
from eti_core.tables import rows_of

_MAX_HEIGHT = 12
_MAX_STEP = 2


class Span(Protocol):
    @property
    def first(self) -> int: ...
    @property
    def end(self) -> int: ...


class Tokens:
    def __init__(self, parses: Parses, entities: Sequence[Node]) -> None:
        """`entities` stand for the rows of `parses.entities`."""
        self._table, tree = parses.sentences, parses.once(Tree)
        # A memoryview gives a Python number, several times as fast as an array gives one of NumPy's.
        self.head: Callable[[int], int] = tree.head.data.__getitem__
        self.is_verb: Callable[[int], bool] = tree.is_verb.data.__getitem__  # type: ignore[assignment]
        self._rows, self._bounds = (
            np.append(parses.sentence_rows, [-1] * _MAX_STEP).data,
            parses.sentence_bounds.data,
        )
        self.word = _reader(parses.words.map(str.lower))
        self.tag, self.label = _reader(parses.tags), _reader(parses.dependencies)
        self._starts, self._ends = parses.starts.data, parses.ends.data
        self.modifies = tree.labelled("compound", "amod", "nmod", "npadvmod", "nummod").data
        self.has_object = has_dependent(tree.head, tree.labelled("dobj")).data
        owners, tokens = ranges(*parses.entity_tokens)
        self.entity_at = dict(zip(tokens.tolist(), map(entities.__getitem__, owners.tolist()), strict=True))

    def text(self, first: int, end: int) -> str:
        """These tokens as written, with a space first if there is one before them."""
        text, origin = self._sentences[self._rows[first]]
        start = self._starts[first]
        return " " * (start > self._ends[first - 1]) + text[start - origin : self._ends[end - 1] - origin]

    @cached_property
    def _sentences(self) -> list[tuple[str, int]]:
        return list(rows_of(self._table, "text", "start_char"))

    def above(self, token: int) -> list[int]:
        """The token, then its head, and so on."""
        chain, head = list[int](), self.head
        while token >= 0 and len(chain) < _MAX_HEIGHT:
            chain.append(token)
            token = head(token)
        return chain

    def top(self, node: Span) -> int:
        """The token of a mention that depends on none of its others."""
        first, end = node.first, node.end
        token = end - 1
        while token > first and first <= self.head(token) < end:
            token -= 1
        return token

    def step(self, token: int, step: int) -> int:
        return token + step if token >= 0 and self._rows[token + step] == self._rows[token] else -1

    def beside(self, token: int, step: int) -> int:
        """The next word in that direction, past a hyphen."""
        token = self.step(token, step)
        return self.step(token, step) if self.word(token) in ("-", "‐") else token

    def before(self, token: int, count: int) -> range:
        """The last few tokens of the sentence that come before this one."""
        return range(max(token - count, self._bounds[self._rows[token]]), token)

    def after(self, token: int, count: int) -> range:
        """The next few tokens of the sentence."""
        return range(token + 1, self._bounds[self._rows[token] + 1])[:count]

    def path(self, one: int, other: int) -> tuple[list[int], list[int]] | None:
        """The tokens from each up to the lowest one that is above both, which ends both lists."""
        left, right = self.above(one), self.above(other)
        for place, token in enumerate(left):
            if token in right:
                return left[: place + 1], right[: right.index(token) + 1]
        return None


def _reader(column: Strings) -> Callable[[int], str]:
    return [*column.tolist(), ""].__getitem__
