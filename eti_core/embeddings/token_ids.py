"""The folder of token ids that Spark writes and torch reads.

`corpus.json` lists the vocabulary and the number of shards. A shard holds the documents with one
value of `pmid % shards`, in PMID order. So the folder depends on the tokens alone, and each shard
is a fair sample of the corpus that fits in memory.
"""

import hashlib
import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from eti_core.errors import EtiError

INDEX = "corpus.json"
FORMAT_VERSION = 1
TOKENS_PER_SHARD = 1_000_000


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
            with np.load(path) as arrays:
                return cls(arrays["ids"], arrays["lengths"])
        except (OSError, EOFError, ValueError, KeyError, BadZipFile) as error:
            raise EtiError(f"{path} is missing or damaged: write or copy the token ids again") from error

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, ids=self.ids.astype("<i4"), lengths=self.lengths.astype("<i4"))
        return file.getvalue()

    def documents(self) -> list[NDArray[np.int32]]:
        return np.split(self.ids, np.cumsum(self.lengths))[:-1]


@dataclass(frozen=True)
class Corpus:
    """A folder of token ids, with what one pass over it tells."""

    vocabulary: list[str]
    shards: list[Path]
    documents: int
    counts: NDArray[np.int64]
    document_counts: NDArray[np.int64]
    checksum: str

    @classmethod
    def scan(cls, folder: Path) -> Self:
        vocabulary, shards = _read_index(folder / INDEX)
        size = len(vocabulary)
        counts, document_counts, documents = np.zeros(size, np.int64), np.zeros(size, np.int64), 0
        digest = hashlib.sha256(format_index(vocabulary, len(shards)))
        for shard in map(Shard.read, shards):
            owners = np.repeat(np.arange(len(shard.lengths), dtype=np.int64), shard.lengths)
            counts += np.bincount(shard.ids, minlength=size)
            document_counts += np.bincount(np.unique(owners * size + shard.ids) % size, minlength=size)
            documents += len(shard.lengths)
            digest.update(shard.ids.tobytes() + shard.lengths.tobytes())
        return cls(vocabulary, shards, documents, counts, document_counts, digest.hexdigest())

    @property
    def idf(self) -> NDArray[np.float64]:
        # Smoothed, so that no weight is zero or infinite.
        return np.log((self.documents + 1) / np.maximum(self.document_counts, 1))


def _read_index(path: Path) -> tuple[list[str], list[Path]]:
    try:
        index = json.loads(path.read_bytes())
        if index["format_version"] != FORMAT_VERSION:
            raise EtiError(f"{path} was written by a later release: upgrade ETI")
        return index["vocabulary"], [path.with_name(shard_name(n)) for n in range(index["shards"])]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise EtiError(
            f"{path.parent} is not a finished folder of token ids: its {INDEX} is missing or damaged"
        ) from error
