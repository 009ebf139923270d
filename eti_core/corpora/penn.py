"""Bracketed phrase-structure trees in the style of the Penn Treebank, such as CRAFT's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from eti_core.corpora.conllu import Article, read_treebank
from eti_core.corpora.texts import read_text
from eti_core.errors import EtiError

_PIECE = re.compile(r"\(\s*(?P<tag>[^\s()]+)\s+(?P<word>[^\s()][^()]*?)\s*\)|\(\s*(?P<phrase>[^\s()]*)|\S")


class Leaf(NamedTuple):
    """A word, the label of the phrase just above its tag, and whether it is that phrase's first word."""

    word: str
    tag: str
    parent: str
    is_first: bool


@dataclass
class _Phrase:
    label: str
    words: int = 0


def read_bracketed(folder: Path) -> list[tuple[Article, list[Leaf]]]:
    """Each `NAME.conllu`, which has the spacing of the text, with the same words from `NAME.tree`."""
    if not (paths := [path.with_suffix(".tree") for path in sorted(folder.glob("*.conllu"))]):
        raise EtiError(f"{folder} holds no .conllu file")
    treebank = []
    for path, article in zip(paths, read_treebank(folder), strict=True):
        if not path.is_file():
            raise EtiError(f"{path} is missing: each .conllu file needs its Penn trees beside it")
        leaves = read_leaves(path)
        if len(leaves) != len(article.words):
            raise EtiError(f"{path} has {len(leaves)} words, and its .conllu file has {len(article.words)}")
        treebank.append((article, leaves))
    return treebank


def read_leaves(path: Path) -> list[Leaf]:
    """The words of all trees in a file. Traces, and function tags such as `-SBJ`, are left out."""
    try:
        return list(_leaves(read_text(path)))
    except ValueError as error:
        raise EtiError(f"{path} does not hold Penn trees: {error}") from error


def _leaves(text: str) -> Iterator[Leaf]:
    open_phrases: list[_Phrase] = []
    for piece in _PIECE.finditer(text):
        if piece["phrase"] is not None:
            open_phrases.append(_Phrase(re.split("[-=]", piece["phrase"])[0]))
        elif not open_phrases or not piece[0].endswith(")"):
            line = text.count("\n", 0, piece.start()) + 1
            raise ValueError(f"unexpected {piece[0]!r} on line {line}")
        elif piece[0] == ")":
            closed = open_phrases.pop()
            if open_phrases:
                open_phrases[-1].words += closed.words
        elif piece["tag"] != "-NONE-":
            parent = open_phrases[-1]
            yield Leaf(piece["word"], piece["tag"], parent.label, is_first=parent.words == 0)
            parent.words += 1
    if open_phrases:
        raise ValueError("its last tree is not closed")
