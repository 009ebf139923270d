"""PubMed XML as a stream of records' elements, in bounded memory and with nothing fetched."""

import codecs
import re
from collections.abc import Iterator
from typing import IO

from lxml import etree
from lxml.etree import _Element as Element

from etl.readers.records import MAX_RECORD_BYTES, BadFile, too_large

SETS = ("PubmedArticleSet", "PubmedBookArticleSet", "MedlineCitationSet", "BookDocumentSet")
SINGLE_RECORDS = ("PubmedArticle", "PubmedBookArticle", "MedlineCitation", "BookDocument")
CHUNK_BYTES = 1 << 16

# libxml2 enforces the limits, but its words are for programmers, and it has one code for them all.
CAUSES = {
    "Excessive depth": "nests elements over 256 deep",
    "Text node too long|Buffer size limit|[Hh]uge": "has over 10 MB of text in one piece",
    "amplification|entity reference loop": "has entities that expand without end",
    "Extra content at the end|declaration allowed only": (
        "goes on after its root element, as when downloads are joined: keep each in a file of its own"
    ),
    "Invalid bytes in character|not proper UTF-8": "is not UTF-8, and does not say so: save it as UTF-8",
}


def record_elements(file: IO[bytes]) -> Iterator[Element]:
    """Each record once it is complete. It is dropped from the tree afterwards."""
    parser = etree.XMLPullParser(
        ["start"],
        tag=SETS + SINGLE_RECORDS,
        resolve_entities="internal",
        remove_comments=True,
        remove_pis=True,
    )
    root: Element | None = None
    unfinished_bytes = 0
    # XML allows nothing before its declaration, but a file pasted into an editor often has a blank line.
    chunk = file.read(CHUNK_BYTES).removeprefix(codecs.BOM_UTF8).lstrip()
    if not chunk:
        raise BadFile("is empty")
    try:
        while chunk:
            parser.feed(chunk)
            starts = [element for _, element in parser.read_events()]
            if root is None:
                root = _root(starts)
            finished = len(root) - 1 if root.tag in SETS else 0
            unfinished_bytes = 0 if finished > 0 else unfinished_bytes + len(chunk)
            if unfinished_bytes > MAX_RECORD_BYTES:
                raise too_large(f"line {(root[0] if len(root) else root).sourceline}")
            yield from root[:finished]
            del root[:finished]
            chunk = file.read(CHUNK_BYTES)
        root = parser.close()
        yield from root if root.tag in SETS else [root]
    except etree.XMLSyntaxError as error:
        raise BadFile(_cause(error)) from error


def _root(starts: list[Element]) -> Element:
    if not starts or starts[0].getparent() is not None:
        raise BadFile(f"is not PubMed XML, which starts with <{SETS[0]}>")
    return starts[0]


def _cause(error: etree.XMLSyntaxError) -> str:
    for words, cause in CAUSES.items():
        if re.search(words, error.msg):
            return f"{cause} (line {error.lineno})"
    return f"is cut short, or is not well-formed XML: {error.msg}"
