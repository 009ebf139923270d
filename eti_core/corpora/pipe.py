"""Discourse relations in BioDRB's pipe-separated columns: 0 is the type, and 1 the connective's spans."""

import re
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from eti_core.corpora.standoff import read_text, text_files
from eti_core.errors import EtiError

Connective = tuple[tuple[int, int], ...]
"""The start and end of each part, in characters."""

COLUMNS = 27
TEXTS, RELATIONS = "GeniaRaw", "GeniaAnn"
_TYPES = {"Explicit", "Implicit", "AltLex", "EntRel", "NoRel"}
_SPANS = re.compile(r"\d+\.\.\d+(;\d+\.\.\d+)*")


@dataclass(frozen=True)
class Article:
    name: str
    text: str
    connectives: frozenset[Connective]


def read_biodrb(folder: Path) -> list[Article]:
    """The articles of a corpus laid out as BioDRB is, in order of file name."""
    if not ((folder / TEXTS).is_dir() and (folder / RELATIONS).is_dir()):
        raise EtiError(f"{folder} is not laid out as BioDRB is: it needs the folders {TEXTS} and {RELATIONS}")
    articles = []
    for path in text_files(folder / TEXTS):
        if not (relations := folder / RELATIONS / path.name).is_file():
            raise EtiError(f"{path} has no annotations: {relations} is missing")
        text = read_text(path)
        articles.append(Article(path.stem, text, read_connectives(relations, text)))
    return articles


def read_connectives(path: Path, text: str) -> frozenset[Connective]:
    """The explicit connectives that a file marks in `text`."""
    connectives = set()
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        kind, spans, *_ = [*line.strip().split("|"), ""]
        if line.strip() and kind not in _TYPES:
            raise EtiError(f"{path}, line {number}: expected a type of relation, as in `Explicit|4..9|`")
        if kind == "Explicit":
            connectives.add(_read_spans(spans, text, place=f"{path}, line {number}"))
    return frozenset(connectives)


def _read_spans(spans: str, text: str, place: str) -> Connective:
    if not _SPANS.fullmatch(spans):
        raise EtiError(f"{place}: expected spans such as `4..9;20..24`, not {spans!r}")
    parts = tuple((int(start), int(end)) for start, end in re.findall(r"(\d+)\.\.(\d+)", spans))
    for start, end in parts:
        if end > len(text) or not text[start:end].strip() or _in_a_word(text, start) or _in_a_word(text, end):
            raise EtiError(
                f"{place}: {start}..{end} does not mark words of the text. "
                "Were the text or its line ends changed after it was annotated?"
            )
    return parts


def _in_a_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalpha()


def connectives_of(table: pa.Table) -> list[Connective]:
    """The rows of a `connectives` table."""
    rows = table["spans"].to_pylist()
    return [tuple((span["start_char"], span["end_char"]) for span in spans) for spans in rows]


def format_pipe(connectives: pa.Table) -> str:
    """One document's rows of a `connectives` table. The columns of senses and arguments stay empty."""
    spans = (";".join(f"{start}..{end}" for start, end in parts) for parts in connectives_of(connectives))
    return "".join(f"Explicit|{column}{'|' * (COLUMNS - 2)}\n" for column in spans)
