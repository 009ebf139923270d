"""A column of strings, coded so that work is done once for each distinct value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
from murmurhash import hash as murmur3
from numpy.typing import DTypeLike, NDArray


@dataclass(frozen=True, eq=False)
class Strings:
    """Row `i` is `values[codes[i]]`."""

    codes: NDArray[np.int32]
    values: list[str]

    @classmethod
    def encode(cls, strings: pa.Array | Sequence[str]) -> Self:
        coded = pa.array(strings, pa.string()).dictionary_encode()
        return cls(coded.indices.to_numpy(), coded.dictionary.to_pylist())

    def __len__(self) -> int:
        return len(self.codes)

    def map(self, function: Callable[[str], str]) -> "Strings":
        mapped = Strings.encode([function(value) for value in self.values])
        return Strings(mapped.codes[self.codes], mapped.values)

    def apply(self, function: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        return np.array([function(value) for value in self.values], dtype)[self.codes]

    def isin(self, *wanted: str) -> NDArray[np.bool_]:
        return self.apply(frozenset(wanted).__contains__, bool)

    @cached_property
    def hashes(self) -> NDArray[np.uint64]:
        """A number for each row that is the same in every batch, process and release."""
        return self.apply(stable_hash, np.uint64)

    def tolist(self) -> list[str]:
        return np.array(self.values, object)[self.codes].tolist()

    def to_arrow(self) -> pa.Array:
        return pa.array(self.values, pa.string()).take(self.codes)


def stable_hash(text: str) -> int:
    return murmur3(text) & 0xFFFFFFFF
