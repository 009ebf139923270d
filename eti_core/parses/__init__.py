"""The one type that passes from the parser to every model."""

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import is_not
from typing import Any, Generic, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from eti_core.learning.arrays import Indices, number_within, ranges
from eti_core.learning.strings import Strings
from eti_core.parses.rows import in_batch, in_order
from eti_core.tables import ENTITIES

T = TypeVar("T")


class _decoded(Generic[T]):
    """A cached property of the sentences alone, which the same batch with other entities shares."""

    def __init__(self, decode: Callable[["Parses"], T]) -> None:
        self._decode, self.__doc__ = decode, decode.__doc__

    def __get__(self, parses: "Parses", owner: type) -> T:
        return parses.once(self._decode)


class Parses:
    """A batch of whole parsed documents.

    `sentences` and `entities` have the columns of the warehouse's tables of those names. The
    properties lay all tokens of the batch end to end, and "token" below is an index into them.
    """

    def __init__(self, sentences: pa.Table, entities: pa.Table = ENTITIES.empty) -> None:
        self.sentences = in_order(sentences, "sentence_id")
        self.entities = in_order(entities, "entity_id")
        self._neighbours: dict[int, Indices] = {}
        self._made: dict[Callable[..., Any], tuple[tuple[object, ...], Any]] = {}

    def __reduce__(self) -> tuple[type, tuple[pa.Table, pa.Table]]:
        """Another process gets the tables alone."""
        return Parses, (self.sentences, self.entities)

    def once(self, make: Callable[..., T], *inputs: object) -> T:
        """`make(self, *inputs)`, which is kept for the next model that asks, until one gives other inputs.

        What is made from the entities must have them among its inputs. It must not hold on to this batch,
        or only the garbage collector could free the two.
        """
        if make not in self._made or any(map(is_not, inputs, self._made[make][0])):
            self._made[make] = inputs, make(self, *inputs)
        return self._made[make][1]

    @_decoded
    def sentence_bounds(self) -> Indices:
        """Row `i` of `sentences` holds the tokens from `bounds[i]` up to `bounds[i + 1]`."""
        lengths = pc.list_value_length(self.sentences["heads"]).to_numpy()
        return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])

    @_decoded
    def sentence_rows(self) -> Indices:
        """Each token's row in `sentences`."""
        return np.repeat(np.arange(len(self.sentences)), np.diff(self.sentence_bounds))

    @_decoded
    def pmids(self) -> Indices:
        return self.sentences["pmid"].to_numpy().astype(np.int64)[self.sentence_rows]

    @_decoded
    def starts(self) -> Indices:
        return self._flat("token_starts").to_numpy().astype(np.int64)

    @_decoded
    def ends(self) -> Indices:
        return self._flat("token_ends").to_numpy().astype(np.int64)

    @_decoded
    def words(self) -> Strings:
        # The sentences' bytes, cut at both ends of every token, are words and the gaps between them in turn.
        text = "".join(self._sentence_texts).encode()
        characters = np.flatnonzero(np.frombuffer(text + b" ", np.uint8) & 0xC0 != 0x80)
        lengths = np.fromiter(map(len, self._sentence_texts), np.int64)
        shifts = (lengths.cumsum() - lengths - self.sentences["start_char"].to_numpy())[self.sentence_rows]
        cuts = characters[np.append(np.column_stack([self.starts + shifts, self.ends + shifts]), -1)]
        pieces = pa.LargeStringArray.from_buffers(len(cuts) - 1, pa.py_buffer(cuts), pa.py_buffer(text))
        return Strings.encode(pieces.take(np.arange(0, len(pieces), 2)))

    @_decoded
    def lemmas(self) -> Strings:
        return Strings.encode(self._flat("lemmas"))

    @_decoded
    def tags(self) -> Strings:
        return Strings.encode(self._flat("tags"))

    @_decoded
    def dependencies(self) -> Strings:
        return Strings.encode(self._flat("dependencies"))

    @_decoded
    def heads(self) -> Indices:
        """Each token's head token, or -1 for a root."""
        heads = self._flat("heads").to_numpy()
        return np.where(heads < 0, -1, heads + self.sentence_bounds[self.sentence_rows])

    @cached_property
    def entity_types(self) -> Strings:
        return Strings.encode(self.entities["type"].combine_chunks())

    @cached_property
    def entity_tokens(self) -> tuple[Indices, Indices]:
        """The first token and the end token of each row of `entities`."""
        return self.locate_rows(self.entities)

    def neighbours(self, distance: int) -> Indices:
        """The token `distance` places after each one, or -1 where that is outside its sentence."""
        if distance not in self._neighbours:
            tokens, bounds = np.arange(distance, len(self.starts) + distance), self.sentence_bounds
            starts, stops = bounds[:-1], bounds[1:]
            if distance < 0:
                _, outside = ranges(starts, np.minimum(starts - distance, stops))
            else:
                _, outside = ranges(np.maximum(starts, stops - distance), stops)
            tokens[outside] = -1
            self._neighbours[distance] = tokens
        return self._neighbours[distance]

    def locate(self, pmids: ArrayLike, starts: ArrayLike, ends: ArrayLike) -> tuple[Indices, Indices]:
        """The first token and the end token of those that each character span touches."""
        token_starts, token_ends = self._places
        return (
            np.searchsorted(token_ends, in_batch(pmids, starts), side="right"),
            np.searchsorted(token_starts, in_batch(pmids, ends), side="left"),
        )

    def locate_rows(self, mentions: pa.Table) -> tuple[Indices, Indices]:
        return self.locate(*(mentions[name].to_numpy() for name in ("pmid", "start_char", "end_char")))

    def texts(self, first: Indices, end: Indices) -> list[str]:
        """The text of each token range, which must lie within one sentence."""
        rows = self.sentence_rows[first]
        origins = self.sentences["start_char"].to_numpy()[rows]
        cuts = rows.tolist(), (self.starts[first] - origins).tolist(), (self.ends[end - 1] - origins).tolist()
        sentences = self._sentence_texts
        return [sentences[row][start:stop] for row, start, stop in zip(*cuts, strict=True)]

    def mentions(self, id_column: str, first: Indices, end: Indices, **columns: pa.Array) -> pa.Table:
        """A row for each token range, with further `columns`, numbered from 0 within each document.

        The ranges come in the order in which they are to be numbered.
        """
        pmids = self.pmids[first]
        sentence_ids = self.sentences["sentence_id"].to_numpy()[self.sentence_rows[first]]
        return pa.table(
            {
                "pmid": pmids,
                id_column: number_within(pmids),
                "sentence_id": sentence_ids.astype(np.int32),
                "start_char": self.starts[first].astype(np.int32),
                "end_char": self.ends[end - 1].astype(np.int32),
                "text": pa.array(self.texts(first, end), pa.string()),
                **columns,
            }
        )

    def with_entities(self, given: pa.Table) -> "Parses":
        """The same sentences with other entities, given by `pmid`, `start_char`, `end_char` and `type`.

        Each is widened to whole tokens, and cut at the end of its sentence. A `long_form` is kept.
        """
        given = given.sort_by([(name, "ascending") for name in ("pmid", "start_char", "end_char", "type")])
        first, end = self.locate_rows(given)
        end = np.minimum(end, self.sentence_bounds[self.sentence_rows[first] + 1])
        long_forms = (
            given["long_form"] if "long_form" in given.column_names else pa.nulls(len(given), pa.string())
        )
        return self.beside(self.mentions("entity_id", first, end, type=given["type"], long_form=long_forms))

    def beside(self, entities: pa.Table) -> "Parses":
        """The same sentences with this table of entities. The two share what is made of the sentences."""
        other = Parses(self.sentences, entities)
        other._neighbours, other._made = self._neighbours, self._made
        return other

    def select(self, pmids: Sequence[int]) -> "Parses":
        """The same batch with only these documents."""
        wanted = pc.field("pmid").isin(pa.array(pmids, pa.int64()))
        sentences = self.sentences.filter(wanted)
        return (
            self if len(sentences) == len(self.sentences) else Parses(sentences, self.entities.filter(wanted))
        )

    def _flat(self, column: str) -> pa.Array:
        return self.sentences[column].combine_chunks().flatten()

    @_decoded
    def _sentence_texts(self) -> list[str]:
        return self.sentences["text"].to_pylist()

    @_decoded
    def _places(self) -> tuple[Indices, Indices]:
        return in_batch(self.pmids, self.starts), in_batch(self.pmids, self.ends)
