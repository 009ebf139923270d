"""Dependency treebanks in CoNLL-U, such as CRAFT."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import conllu
from conllu.exceptions import ParseException

from eti_core.errors import EtiError
from eti_core.parses import Parses


@dataclass(frozen=True)
class Word:
    """A treebank's token. `head` indexes the words of its article, and is -1 for a root."""

    start: int
    end: int
    lemma: str
    tag: str
    head: int
    dependency: str


@dataclass(frozen=True)
class Article:
    """A file of a treebank as raw text: a line for each paragraph, and a space between sentences."""

    name: str
    text: str
    sentences: list[range]
    words: list[Word]


def read_treebank(folder: Path) -> list[Article]:
    return [_read_article(path) for path in sorted(folder.glob("*.conllu"))]


def _read_article(path: Path) -> Article:
    try:
        parsed = conllu.parse(path.read_text(encoding="utf-8-sig"))
    except (ParseException, UnicodeDecodeError) as error:
        raise EtiError(f"{path} is not CoNLL-U: {error}") from error

    text, sentences = "", []
    words: list[Word] = []
    for sentence in parsed:
        if text:
            text = text.rstrip() + ("\n" if sentence.metadata.keys() & {"newpar", "newpar id"} else " ")
        first = len(words)
        tokens = sentence.filter(id=lambda number: isinstance(number, int))
        for token in tokens:
            is_cut_short = isinstance(
                token.get("misc", "_"), str
            )  # A tenth column is read as a dict or None.
            if is_cut_short or token["head"] not in range(len(tokens) + 1):
                raise EtiError(
                    f"{path}: the word {token.get('form')!r} needs ten columns, and a head in its sentence"
                )
            head = first + token["head"] - 1 if token["head"] else -1
            span = len(text), len(text) + len(token["form"])
            words.append(Word(*span, token["lemma"], token["xpos"] or token["upos"], head, token["deprel"]))
            text += token["form"] + ("" if (token["misc"] or {}).get("SpaceAfter") == "No" else " ")
        if tokens:
            sentences.append(range(first, len(words)))
    if not words:
        raise EtiError(f"{path} holds no sentence")
    return Article(path.stem, text.rstrip(), sentences, words)


def format_conllu(parses: Parses) -> str:
    return "".join(f"{line}\n" for sentence in parses.sentences.to_pylist() for line in _lines(sentence))


def _lines(sentence: dict) -> Iterator[str]:
    text, origin = sentence["text"], sentence["start_char"]
    yield f"# sent_id = {sentence['sentence_id']}"
    yield f"# text = {' '.join(text.split())}"
    columns = ("token_starts", "token_ends", "lemmas", "tags", "heads", "dependencies")
    tokens = zip(*(sentence[name] for name in columns), strict=True)
    for number, (start, end, lemma, tag, head, dependency) in enumerate(tokens, start=1):
        spacing = "SpaceAfter=No|" if end in sentence["token_starts"][number : number + 1] else ""
        word, misc = text[start - origin : end - origin], f"{spacing}TokenRange={start}:{end}"
        yield f"{number}\t{word}\t{lemma}\t_\t{tag}\t_\t{head + 1}\t{dependency}\t_\t{misc}"
    yield ""
