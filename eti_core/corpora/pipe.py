"""Discourse relations in BioDRB's pipe-separated columns.

From 0, they hold the type, in 1 the connective's spans, in 8 and 9 its senses, in 14 Arg1 and in 20 Arg2.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from eti_core.corpora.texts import read_text, text_files
from eti_core.errors import EtiError

Spans = tuple[tuple[int, int], ...]
"""The start and end of each part, in characters."""
Connective = Spans

COLUMNS = 27
CONNECTIVE, SENSE, SECOND_SENSE, ARG1, ARG2 = 1, 8, 9, 14, 20
TEXTS, RELATIONS = "GeniaRaw", "GeniaAnn"
_TYPES = {"Explicit", "Implicit", "AltLex", "EntRel", "NoRel"}
_SPANS = re.compile(r"\d+\.\.\d+(;\d+\.\.\d+)*")


class Relation(NamedTuple):
    connective: Connective
    senses: tuple[str, ...]
    """One or two, each a type and perhaps a subtype: `Contrast`, `Cause.Reason`."""
    arg1: Spans
    arg2: Spans


@dataclass(frozen=True)
class Article:
    name: str
    text: str
    connectives: frozenset[Connective]
    relations: tuple[Relation, ...] = ()
    """Those of the connectives that have a sense and both arguments."""


def read_biodrb(folder: Path) -> list[Article]:
    """The articles of a corpus laid out as BioDRB is, in order of file name."""
    if not ((folder / TEXTS).is_dir() and (folder / RELATIONS).is_dir()):
        raise EtiError(f"{folder} is not laid out as BioDRB is: it needs the folders {TEXTS} and {RELATIONS}")
    articles = []
    for path in text_files(folder / TEXTS):
        if not (relations := folder / RELATIONS / path.name).is_file():
            raise EtiError(f"{path} has no annotations: {relations} is missing")
        text = read_text(path)
        connectives = read_connectives(relations, text)
        articles.append(Article(path.stem, text, connectives, read_relations(relations, text)))
    return articles


def read_connectives(path: Path, text: str) -> frozenset[Connective]:
    """The explicit connectives that a file marks in `text`."""
    return frozenset(read_spans(row[CONNECTIVE], text, place) for row, place in _explicit_rows(path))


def read_relations(path: Path, text: str) -> tuple[Relation, ...]:
    """The explicit relations that have a sense and both arguments, in order, and one to a connective."""
    relations: dict[Connective, Relation] = {}
    for row, place in _explicit_rows(path):
        senses = tuple(filter(None, (row[SENSE], row[SECOND_SENSE])))
        if senses and row[ARG1] and row[ARG2]:
            connective = read_spans(row[CONNECTIVE], text, place)
            # A few of BioDRB's arguments lose a letter at their edge.
            arg1, arg2 = (read_spans(row[arg], text, place, whole_words=False) for arg in (ARG1, ARG2))
            relations.setdefault(connective, Relation(connective, senses, arg1, arg2))
    return tuple(sorted(relations.values()))


def _explicit_rows(path: Path) -> Iterator[tuple[list[str], str]]:
    """The columns of each, and its place for a message."""
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        row = [column.strip() for column in line.split("|")] + [""] * COLUMNS
        if line.strip() and row[0] not in _TYPES:
            raise EtiError(f"{path}, line {number}: expected a type of relation, as in `Explicit|4..9|`")
        if row[0] == "Explicit":
            yield row, f"{path}, line {number}"


def read_spans(spans: str, text: str, place: str, whole_words: bool = True) -> Spans:
    if not _SPANS.fullmatch(spans):
        raise EtiError(f"{place}: expected spans such as `4..9;20..24`, not {spans!r}")
    parts = tuple((int(start), int(end)) for start, end in re.findall(r"(\d+)\.\.(\d+)", spans))
    for start, end in parts:
        cuts_a_word = whole_words and (_in_a_word(text, start) or _in_a_word(text, end))
        if end > len(text) or not text[start:end].strip() or cuts_a_word:
            raise EtiError(
                f"{place}: {start}..{end} does not mark words of the text. "
                "Were the text or its line ends changed after it was annotated?"
            )
    return parts


def _in_a_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalpha()


def connectives_of(table: pa.Table) -> list[Connective]:
    """The rows of a `connectives` table."""
    return [_spans_of(cell) for cell in table["spans"].to_pylist()]


def relations_of(table: pa.Table) -> list[Relation]:
    """The rows of a `connectives` table, with such senses and arguments as it has."""
    return [
        Relation(
            _spans_of(row["spans"]),
            (".".join(filter(None, (row["sense"], row.get("subsense")))),) if row.get("sense") else (),
            _spans_of(row.get("arg1_spans")),
            _spans_of(row.get("arg2_spans")),
        )
        for row in table.to_pylist()
    ]


def _spans_of(cell: list[dict[str, Any]] | None) -> Spans:
    return tuple((span["start_char"], span["end_char"]) for span in cell or ())


def format_pipe(connectives: pa.Table) -> str:
    """One document's rows of a `connectives` table. The columns of attribution stay empty."""
    lines = []
    for connective, senses, arg1, arg2 in relations_of(connectives):
        row = ["Explicit"] + [""] * (COLUMNS - 1)
        row[SENSE] = "".join(senses)
        for column, spans in ((CONNECTIVE, connective), (ARG1, arg1), (ARG2, arg2)):
            row[column] = ";".join(f"{start}..{end}" for start, end in spans)
        lines.append("|".join(row) + "\n")
    return "".join(lines)
