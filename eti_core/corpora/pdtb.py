"""The Penn Discourse Treebank 2.0: `wsj_NNNN.pipe` files, and the texts `wsj_NNNN` anywhere under `raw`.

Written from the format's description. It has not met the corpus itself, which needs an LDC licence.
"""

from pathlib import Path

from eti_core.corpora.pipe import Article, read_spans
from eti_core.errors import EtiError

TEXTS = "raw"
COLUMNS, CONNECTIVE = 48, 3
# One character a byte, so that offsets hold in the few texts that are not ASCII.
ENCODING = "latin-1"


def read_pdtb(folder: Path) -> list[Article]:
    """In order of file name. A text without a `.pipe` file was not annotated, and is left out."""
    texts = {path.name: path for path in (folder / TEXTS).rglob("*") if path.is_file()}
    articles = []
    for path in sorted(folder.rglob("[!.]*.pipe"), key=lambda path: path.name):
        if path.stem not in texts:
            raise EtiError(f"{path} has no text: there is no file {path.stem} under {folder / TEXTS}")
        text, connectives = texts[path.stem].read_bytes().decode(ENCODING), set()
        for number, line in enumerate(path.read_text(ENCODING).split("\n"), start=1):
            row, place = line.split("|"), f"{path}, line {number}"
            if line.strip() and len(row) < COLUMNS:
                raise EtiError(f"{place}: expected the {COLUMNS} columns of PDTB 2.0, and found {len(row)}")
            if row[0] == "Explicit":
                connectives.add(read_spans(row[CONNECTIVE], text, place))
        articles.append(Article(path.stem, text, frozenset(connectives)))
    return articles
