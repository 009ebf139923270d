"""The GUM Discourse Treebank: texts in `raw/NAME`, and relations in `gold/NAME`."""

from pathlib import Path

from eti_core.corpora.pipe import Article, read_spans
from eti_core.corpora.texts import read_text
from eti_core.errors import EtiError

TEXTS, RELATIONS = "raw", "gold"


def read_gdtb(folder: Path) -> list[Article]:
    """In order of file name. Some explicit relations have no connective in the text, and are left out."""
    articles = []
    for path in sorted((folder / TEXTS).glob("[!.]*")):
        if not (relations := folder / RELATIONS / path.name).is_file():
            raise EtiError(f"{path} has no annotations: {relations} is missing")
        text, connectives = read_text(path), set()
        for number, line in enumerate(read_text(relations).splitlines(), start=1):
            kind, spans, *_ = [*line.strip().split("|"), ""]
            if kind == "Explicit" and spans:
                connectives.add(read_spans(spans, text, f"{relations}, line {number}"))
        articles.append(Article(path.name, text, frozenset(connectives)))
    return articles
