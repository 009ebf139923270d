"""word2vec's text format, gzipped: a line `ROWS DIMENSIONS`, then a word and its numbers on each line."""

import gzip
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def write_word2vec(path: Path, words: Sequence[str], vectors: NDArray[np.float32]) -> None:
    lines = [f"{len(words)} {vectors.shape[1]}"]
    for word, vector in zip(words, vectors.tolist(), strict=True):
        lines.append(" ".join([word, *(f"{number:.3f}" for number in vector)]))
    # With no time in the header, equal vectors have equal checksums.
    path.write_bytes(gzip.compress("\n".join([*lines, ""]).encode(), mtime=0))


def read_word2vec(path: Path) -> tuple[list[str], NDArray[np.float32]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        _header, *lines = file
    words, numbers = zip(*(line.split(" ", 1) for line in lines), strict=True)
    return list(words), np.loadtxt(numbers, np.float32, ndmin=2)
