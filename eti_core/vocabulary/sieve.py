"""Rules out, for a whole batch at once, nearly all the stretches of a text that are no key."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from eti_core.learning.arrays import Indices, Mask
from eti_core.learning.hashing import join

OPENING = 12
"""Few stretches of prose begin with so many bytes of a key, unless they are one."""
_BITS_PER_KEY = 16
_WORD = 8


class Joined:
    """Strings end to end in UTF-8. String `i` has the bytes from `bounds[i]` up to `bounds[i + 1]`."""

    def __init__(self, strings: pa.StringArray) -> None:
        _, offsets, data = strings.buffers()
        self.bounds = np.frombuffer(offsets, np.int32, len(strings) + 1).astype(np.int64)
        padded = b"".join([data or b"", bytes(_WORD)])
        self._words: NDArray[np.uint64] = np.ndarray(len(padded) - _WORD + 1, "<u8", padded, strides=(1,))

    def hashes(self, starts: Indices, stops: Indices, bits: int) -> Indices:
        """Of the length of each stretch, and of its first and last eight bytes."""
        lengths = stops - starts
        held = lengths.clip(1, _WORD)
        excess = (8 * (_WORD - held)).view(np.uint64)
        hashes = join("key", self._words[starts] << excess, self._words[stops - held] << excess, lengths)
        return (hashes >> np.uint64(64 - bits)).view(np.int64)


@dataclass(frozen=True)
class Sieve:
    """A Bloom filter with one hash, of the keys and of their openings."""

    flags: NDArray[np.uint8]

    @classmethod
    def of(cls, keys: list[str]) -> Self:
        bits, joined = (_BITS_PER_KEY * (len(keys) + 1)).bit_length(), Joined(pa.array(keys, pa.string()))
        starts, stops = joined.bounds[:-1], joined.bounds[1:]
        flags = np.zeros(1 << bits, bool)
        for ends in (stops, np.minimum(stops, starts + OPENING)):
            flags[joined.hashes(starts, ends, bits)] = True
        return cls(np.packbits(flags, bitorder="little"))

    def passes(self, text: Joined, starts: Indices, stops: Indices) -> Mask:
        """True of every stretch that is a key or the opening of one, and of about one in twenty others."""
        places = text.hashes(starts, stops, (8 * len(self.flags) - 1).bit_length())
        return self.flags.take(places >> 3) >> (places & 7) & 1 == 1
