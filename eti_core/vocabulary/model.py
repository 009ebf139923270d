"""The vocabulary in use: what a name may mean, what an identifier is, and where a text has names."""

import json
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from marisa_trie import Trie

from eti_core.bundle import Bundle
from eti_core.learning.arrays import Indices, Mask, ranges
from eti_core.learning.strings import Strings
from eti_core.vocabulary.columns import ListColumn, TextColumn
from eti_core.vocabulary.keys import casing, key
from eti_core.vocabulary.sieve import OPENING, Joined, Sieve

MODEL = "vocabulary"
FEATURE_VERSION = 1
TYPES = ("Gene", "Disease", "Chemical", "Species", "CellLine", "CellType", "Anatomy", "Process")
KINDS = ("own", "curated", "symbol", "name", "synonym", "previous", "ortholog")
"""How a concept came by a spelling, from the most to the least trusted."""
LONGEST_KEY = 100
AMYLOID_BETA = "MESH:D016229"
"""The one concept of all its lengths."""

KEYS, CASINGS, CONCEPTS, AFFIXES = "keys.marisa", "casings.npz", "concepts.parquet", "affixes.json"
BITS_PER_TYPE = 3
"""`CASINGS` has a number for each key, with a bit for each type and each casing that agrees with it.
It also holds the `Sieve`."""


class Sense(NamedTuple):
    id: str
    type: str
    spelling: str
    kind: str


class Concept(NamedTuple):
    id: str
    name: str
    type: str
    parents: tuple[str, ...]


class Affix(NamedTuple):
    """What may stand around a gene's name and is not part of it, with its hyphen or space: `si-`, ` mRNA`."""

    prefix: str
    suffix: str
    category: str


class Matches(NamedTuple):
    """A row for each range of tokens and each type of which it is a name, in the order of the text."""

    first: Indices
    end: Indices
    type: Indices
    exact: Mask
    """Whether its capitals agree with a spelling: `WAS` and `Was` do with the gene's, `was` does not."""


class Vocabulary:
    """Its files are mapped, and a column of the concepts is unpacked only when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self._keys = Trie().mmap(str(folder / KEYS))
        self._file = pq.ParquetFile(pa.memory_map(str(folder / CONCEPTS)))
        self._size = self._file.metadata.num_rows
        with np.load(folder / CASINGS) as arrays:
            self._casings, self._sieve = arrays["casings"], Sieve(arrays["sieve"])
        self.affixes = [Affix(*row) for row in json.loads((folder / AFFIXES).read_bytes())]

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        with bundle.reading(MODEL, FEATURE_VERSION) as folder:
            return cls(folder)

    def __len__(self) -> int:
        return self._size

    def senses(self, name: str) -> list[Sense]:
        """Every spelling with the same key, the most trusted kind first. A concept may have several."""
        if (number := self._keys.get(key(name))) is None:
            return []
        bounds, listed = self._by_key
        ids, types, spellings = self._ids, self._types, self._spellings.values
        return [
            Sense(ids[row], TYPES[types[row]], spellings[place], KINDS[kind])
            for row, place, kind in listed[bounds[number] : bounds[number + 1]].tolist()
        ]

    def concept(self, identifier: str) -> Concept | None:
        """The concept that has this identifier, or has it as a cross-reference."""
        if (row := self._ids.find(identifier)) is None:
            xrefs, rows = self._by_xref
            if (place := xrefs.find(identifier)) is None:
                return None
            row = rows.item(place)
        name = self._spellings.values[self._spellings.bounds[row]]
        return Concept(self._ids[row], name, TYPES[self._types[row]], self._parents[row])

    def matches(self, words: Strings, sentence_bounds: Indices) -> Matches:
        """All the ranges within a sentence whose key is a name's, from a word to a word."""
        first, end, numbers = self._ranges(words.map(key), np.asarray(sentence_bounds))
        owners, tokens = ranges(first, end)
        written = np.zeros(len(first), np.int64)
        np.maximum.at(written, owners, words.apply(casing, np.int64)[tokens])
        accepted = self._casings[numbers, None] >> BITS_PER_TYPE * np.arange(len(TYPES))
        rows, types = np.nonzero(accepted % (1 << BITS_PER_TYPE))
        return Matches(first[rows], end[rows], types, (accepted[rows, types] >> written[rows]) % 2 == 1)

    def spellings(self, type: str) -> Iterator[tuple[str, str]]:
        """Each name of this type with its identifier, less MeSH's inverted `Lymphoma, B-Cell`."""
        stored = self.stored("id", "spellings", "type").filter(pc.field("type") == TYPES.index(type))
        ids, spellings = stored["id"].to_pylist(), stored["spellings"].to_pylist()
        for id, names in zip(ids, spellings, strict=True):
            yield from ((name, id) for name in names if not (", " in name and id.startswith("MESH:")))

    def table(self) -> pa.Table:
        """The rows of `concepts`."""
        stored = self.stored("id", "spellings", "type", "ancestors", "xrefs")
        texts = pa.list_(pa.string())
        return pa.table(
            {
                "concept_id": stored["id"],
                "name": pc.list_element(stored["spellings"], 0),
                "type": pa.array(TYPES).take(stored["type"]),
                "synonyms": pc.list_slice(stored["spellings"], 1).cast(texts),
                "ancestors": stored["ancestors"].cast(texts),
                "xrefs": stored["xrefs"].cast(texts),
            }
        )

    def stored(self, *columns: str) -> pa.Table:
        """Columns as `writing` left them: sorted by `id`, and with a concept's name as its first spelling."""
        return self._file.read(list(columns), use_threads=False)

    def _ranges(self, keys: Strings, sentence_bounds: Indices) -> tuple[Indices, Indices, Indices]:
        """The first token, the end and the number of the key of each match."""
        strings = keys.to_arrow()
        first, end = self._sifted(Joined(strings), ~keys.isin("+"), sentence_bounds)
        lists = pa.ListArray.from_arrays(
            np.r_[0, (end - first).cumsum()], strings.take(ranges(first, end)[1])
        )
        numbers = Strings.encode(pc.binary_join(lists, "")).apply(lambda k: self._keys.get(k, -1), np.int64)
        return first[numbers >= 0], end[numbers >= 0], numbers[numbers >= 0]

    def _sifted(self, text: Joined, may_open: Mask, sentence_bounds: Indices) -> tuple[Indices, Indices]:
        """The first token and the end of each range that may be a key."""
        words = np.flatnonzero(np.diff(text.bounds))
        starts, stops = text.bounds[words], text.bounds[words + 1]
        sentence_stops = text.bounds[sentence_bounds[1:]].repeat(np.diff(sentence_bounds))[words]
        is_long = self._sieve.passes(text, starts, np.minimum(starts + OPENING, sentence_stops))
        reach = np.where(is_long, LONGEST_KEY, OPENING - 1) * may_open[words]
        limits = np.searchsorted(stops, np.minimum(starts + reach, sentence_stops), "right")
        first, last = ranges(np.arange(len(words)), limits)
        passed = self._sieve.passes(text, starts[first], stops[last])
        return words[first[passed]], words[last[passed]] + 1

    def _column(self, name: str) -> pa.Array:
        chunks = self.stored(name)[name]
        column = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
        # Unpacking takes several times the column's size, which Arrow would keep for itself.
        pa.default_memory_pool().release_unused()
        return column

    @cached_property
    def _ids(self) -> TextColumn:
        return TextColumn(self._column("id"))

    @cached_property
    def _types(self) -> bytes:
        return self._column("type").to_numpy().tobytes()

    @cached_property
    def _spellings(self) -> ListColumn:
        return ListColumn(self._column("spellings"))

    @cached_property
    def _parents(self) -> ListColumn:
        return ListColumn(self._column("parents"))

    @cached_property
    def _by_key(self) -> tuple[memoryview, np.ndarray]:
        """Each key's bounds in a list, by key and kind, of each spelling's row, place and kind."""
        keys, kinds = self._column("keys"), self._column("kinds").values.to_numpy()
        numbers, rows = keys.values.to_numpy(), pc.list_parent_indices(keys).to_numpy()
        # Sorting is quicker than finding the order, so each place rides in the low bits.
        ranks = numbers.astype(np.int64) * len(KINDS) + kinds
        places = np.sort(ranks << 32 | np.arange(len(ranks))).astype(np.int32)
        bounds = np.r_[0, np.bincount(numbers).cumsum()].astype(np.int32)
        return bounds.data, np.stack([rows[places], places, kinds[places]], axis=1, dtype=np.int32)

    @cached_property
    def _by_xref(self) -> tuple[TextColumn, np.ndarray]:
        xrefs = self._column("xrefs")
        order = pc.sort_indices(xrefs.values)
        return TextColumn(xrefs.values.take(order)), pc.list_parent_indices(xrefs).take(order).to_numpy()
