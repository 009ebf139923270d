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
    # Imported here, since training writes this format and needs no Arrow.
    import pyarrow as pa
    from pyarrow import csv

    words, *numbers = csv.read_csv(
        pa.input_stream(path, compression="gzip"),
        csv.ReadOptions(use_threads=False, skip_rows=1, autogenerate_column_names=True),
        csv.ParseOptions(delimiter=" ", quote_char=False),
        csv.ConvertOptions(column_types={"f0": pa.string()}),
    ).columns
    return words.to_pylist(), np.column_stack(numbers).astype(np.float32)
