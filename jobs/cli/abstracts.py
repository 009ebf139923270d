"""Unlabelled Medline, as the commands that train models read it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eti_core.corpora.sources import MEDLINE, Source, identify
from etl.console.progress import note

if TYPE_CHECKING:
    from eti_core.syntax.word_vectors import WordVectors
    from etl.readers.inputs import InputFile

Abstracts = Annotated[
    list[str] | None,
    typer.Option(metavar="INPUT", help="Unlabelled Medline, to learn rare words from. Can be repeated."),
]


def sources_of(corpora: Iterable[Path], vectors: "WordVectors") -> list[Source]:
    return [*map(identify, corpora), *([MEDLINE] if vectors.words else [])]


def count_vectors(files: Sequence["InputFile"], further: Iterable[str] = ()) -> "WordVectors":
    from eti_core.syntax.word_vectors import fit_word_vectors

    note("Counting word vectors…")
    return fit_word_vectors(chain(texts_of(files), further))


def texts_of(files: Sequence["InputFile"]) -> Iterator[str]:
    from etl.readers.records import Citation

    records = (record for file in files for record in file.records())
    return (f"{r.title}\n{r.abstract}" for r in records if isinstance(r, Citation))


def latest_texts(files: Sequence["InputFile"]) -> dict[int, str]:
    """A later record replaces or deletes an earlier one with its PMID."""
    from etl.readers.records import Citation, Deletion

    texts = {}
    for record in (record for file in files for record in file.records()):
        if isinstance(record, Citation):
            texts[record.pmid] = f"{record.title}\n{record.abstract}"
        elif isinstance(record, Deletion):
            texts.pop(record.pmid, None)
    return texts
