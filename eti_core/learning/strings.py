"""A column of strings, coded so that work is done once for each distinct value."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, count
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from murmurhash import hash as murmur3
from numpy.typing import DTypeLike, NDArray

from eti_core.learning.arrays import Mask

# Comparing the codes with so many is about as quick as looking each one up.
_MAX_COMPARED = 16


@dataclass(frozen=True, eq=False)
class Strings:
    """Row `i` is `values[codes[i]]`."""

    codes: NDArray[np.int32]
    values: list[str]
    _mapped: dict[Callable[[str], str], "Strings"] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def encode(cls, strings: pa.Array | Sequence[str]) -> Self:
        coded = pa.array(strings, pa.string()).dictionary_encode()
        return cls(coded.indices.to_numpy(), coded.dictionary.to_pylist())

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: NDArray[np.int64]) -> "Strings":
        """These rows, with only the values that they have."""
        codes, used = self.codes[rows], np.zeros(len(self.values), bool)
        used[codes] = True
        return Strings((used.cumsum(dtype=np.int32) - 1)[codes], list(compress(self.values, used.tolist())))

    @cached_property
    def distinct(self) -> "Strings":
        """A row for each of `values`."""
        return Strings(np.arange(len(self.values), dtype=np.int32), self.values)

    def map(self, function: Callable[[str], str]) -> "Strings":
        """The result is kept, since several models ask a batch for its lower case or its stems."""
        if function not in self._mapped:
            mapped = Strings.encode(list(map(function, self.values)))
            self._mapped[function] = Strings(self._spread(mapped.codes), mapped.values)
        return self._mapped[function]

    def apply(self, function: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        return self._spread(np.array(list(map(function, self.values)), dtype))

    def isin(self, *wanted: str) -> Mask:
        code_of, codes = self._first_codes
        present = [code_of[value] for value in wanted if value in code_of]
        if len(present) > _MAX_COMPARED:
            is_wanted = np.zeros(len(self.values), bool)
            is_wanted[present] = True
            return is_wanted.take(codes)
        found = np.zeros(len(codes), bool)
        for code in present:
            found |= codes == code
        return found

    def matches(self, pattern: str) -> Mask:
        """Whether each row has a match of this regular expression, in Arrow's dialect."""
        return self._spread(pc.match_substring_regex(self._arrow, pattern).to_numpy(zero_copy_only=False))

    @cached_property
    def hashes(self) -> NDArray[np.uint64]:
        """A number for each row that is the same in every batch, process and release."""
        return self._spread(stable_hashes(self.values).astype(np.uint64))

    def tolist(self) -> list[str]:
        return np.array(self.values, object)[self.codes].tolist()

    def to_arrow(self) -> pa.Array:
        return self._arrow.take(self.codes)

    @cached_property
    def _arrow(self) -> pa.Array:
        return pa.array(self.values, pa.string())

    @cached_property
    def _first_codes(self) -> tuple[dict[str, int], NDArray[np.unsignedinteger]]:
        """The first code of each value, by value and by row: `values` may have one twice."""
        codes: dict[str, int] = {}
        firsts = np.fromiter(map(codes.setdefault, self.values, count()), np.intp, len(self.values))
        return codes, self._spread(firsts.astype(np.min_scalar_type(len(firsts))))

    def _spread(self, of_values: NDArray[Any]) -> NDArray[Any]:
        return of_values.take(self._indices, axis=0)

    @cached_property
    def _indices(self) -> NDArray[np.intp]:
        """NumPy would convert `codes` to these at every look-up."""
        return self.codes.astype(np.intp)


def stable_hash(text: str) -> int:
    return murmur3(text) & 0xFFFFFFFF


def stable_hashes(texts: Iterable[str]) -> NDArray[np.uint32]:
    return np.fromiter(map(murmur3, texts), np.int32).view(np.uint32)
