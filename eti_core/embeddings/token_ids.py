"""The folder of token ids that Spark writes and torch reads.

`corpus.json` lists the vocabulary and the number of shards. A shard holds the documents with one
value of `pmid % shards`, in PMID order. So the folder depends on the tokens alone, and each shard
is a fair sample of the corpus that fits in memory.
"""

import hashlib
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eti_core.embeddings.npz import read_npz
from eti_core.errors import EtiError

INDEX = "corpus.json"
FORMAT_VERSION = 1
TOKENS_PER_SHARD = 1_000_000
_AGAIN = "write or copy the token ids again"


def shard_name(number: int) -> str:
    return f"shard-{number:05d}.npz"


def format_index(vocabulary: list[str], shards: int) -> bytes:
    index = {"format_version": FORMAT_VERSION, "shards": shards, "vocabulary": vocabulary}
    return json.dumps(index, indent=0).encode()


@dataclass(frozen=True)
class Shard:
    """The token ids of whole documents laid end to end, and the length of each document."""

    ids: NDArray[np.int32]
    lengths: NDArray[np.int32]

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            arrays = read_npz(path)
            return cls(arrays["ids"], arrays["lengths"])
        except (OSError, ValueError, KeyError) as error:
            raise EtiError(f"{path} is missing or damaged: {_AGAIN}") from error

    @classmethod
    def empty(cls) -> Self:
        return cls(np.empty(0, np.int32), np.empty(0, np.int32))

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, ids=self.ids.astype("<i4"), lengths=self.lengths.astype("<i4"))
        return file.getvalue()

    def documents(self) -> list[NDArray[np.int32]]:
        return np.split(self.ids, np.cumsum(self.lengths))[:-1]


@dataclass(frozen=True)
class Summary:
    documents: int
    tokens: int
    longest: int
    checksum: str

    @classmethod
    def of(cls, shard: Shard) -> Self:
        checksum = hashlib.sha256(shard.ids.tobytes() + shard.lengths.tobytes()).hexdigest()
        return cls(len(shard.lengths), len(shard.ids), int(shard.lengths.max(initial=0)), checksum)


@dataclass(frozen=True)
class Tally:
    """What one pass over some of a folder's shards tells."""

    index: bytes
    summaries: dict[int, Summary]
    counts: NDArray[np.int64]
    document_counts: NDArray[np.int64]

    @classmethod
    def of(cls, folder: Path, part: int = 0, parts: int = 1) -> Self:
        """Read one of `parts` interleaved shares of the shards."""
        vocabulary, paths = read_index(folder)
        size = len(vocabulary)
        counts, document_counts, summaries = np.zeros(size, np.int64), np.zeros(size, np.int64), {}
        for number in range(part, len(paths), parts):
            shard = Shard.read(paths[number])
            if shard.lengths.sum() != len(shard.ids) or ((shard.ids < 0) | (shard.ids >= size)).any():
                raise EtiError(f"{paths[number]} does not belong with the {INDEX} beside it: {_AGAIN}")
            counts += np.bincount(shard.ids, minlength=size)
            for document in np.split(shard.ids.astype(np.intp), np.cumsum(shard.lengths)):
                document_counts[document] += 1  # Once for each word, however often it is repeated.
            summaries[number] = Summary.of(shard)
        return cls(format_index(vocabulary, len(paths)), summaries, counts, document_counts)


@dataclass(frozen=True)
class Corpus:
    """A folder of token ids, with what one pass over it tells."""

    vocabulary: list[str]
    shards: list[Path]
    summaries: list[Summary]
    counts: NDArray[np.int64]
    document_counts: NDArray[np.int64]
    checksum: str

    @classmethod
    def scan(cls, folder: Path) -> Self:
        return cls.from_tallies(folder, [Tally.of(folder)])

    @classmethod
    def from_tallies(cls, folder: Path, tallies: Sequence[Tally]) -> Self:
        """Join the shares of a scan, which may have been made on several machines."""
        vocabulary, shards = read_index(folder)
        index = format_index(vocabulary, len(shards))
        if any(tally.index != index for tally in tallies):
            raise EtiError(f"the machines have different token ids in {folder}: {_AGAIN}")
        found = {number: summary for tally in tallies for number, summary in tally.summaries.items()}
        summaries = [found[number] for number in range(len(shards))]
        return cls(
            vocabulary,
            shards,
            summaries,
            np.sum([tally.counts for tally in tallies], axis=0),
            np.sum([tally.document_counts for tally in tallies], axis=0),
            hashlib.sha256(index + "".join(summary.checksum for summary in summaries).encode()).hexdigest(),
        )

    def read(self, number: int) -> Shard:
        """The scan may have checked another machine's copy."""
        shard = Shard.read(self.shards[number])
        if Summary.of(shard) != self.summaries[number]:
            raise EtiError(f"{self.shards[number]} has changed since its words were counted: {_AGAIN}")
        return shard

    @property
    def documents(self) -> int:
        return sum(summary.documents for summary in self.summaries)

    @property
    def idf(self) -> NDArray[np.float64]:
        # Smoothed, so that no weight is zero or infinite.
        return np.log((self.documents + 1) / np.maximum(self.document_counts, 1))


def read_index(folder: Path) -> tuple[list[str], list[Path]]:
    """The vocabulary and the shards."""
    path = folder / INDEX
    try:
        index = json.loads(path.read_bytes())
        if index["format_version"] != FORMAT_VERSION:
            raise EtiError(f"{path} was written by a later release: upgrade ETI")
        return index["vocabulary"], [path.with_name(shard_name(n)) for n in range(index["shards"])]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise EtiError(
            f"{folder} is not a finished folder of token ids: its {INDEX} is missing or damaged"
        ) from error
