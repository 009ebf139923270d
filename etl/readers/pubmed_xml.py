"""PubMed XML: NLM's baseline and update files of any year, and what efetch returns."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

from lxml import etree
from lxml.etree import _Element as Element

from etl.readers.records import (
    MAX_RECORD_BYTES,
    BadFile,
    BadRecord,
    Chemical,
    Citation,
    Deletion,
    MeshTerm,
    Record,
    Section,
    identifier,
    within_limits,
    year_in,
)

ROOTS = ("PubmedArticleSet", "PubmedBookArticleSet", "MedlineCitationSet", "BookDocumentSet")
CHUNK_BYTES = 1 << 16

# Without a space around these, the fraction 1/2 would read 12, and a matrix as one long number.
SPACED_MATH = tuple(f"{{*}}{tag}" for tag in ("mfrac", "mtable", "mtr", "matrix", "matrixrow", "semantics"))
LAYOUT_SPACE = re.compile(r"[ \t\r\n]+")

# For a section that NLM has not classified, but whose label is the very name of a category.
CATEGORIES = {
    label: category
    for category in ("BACKGROUND", "OBJECTIVE", "METHODS", "RESULTS", "CONCLUSIONS")
    for label in (category.removesuffix("S"), category.removesuffix("S") + "S")
}


def read_pubmed_xml(file: IO[bytes]) -> Iterator[Record]:
    for element in _top_elements(file):
        if element.tag in ("DeleteCitation", "DeleteDocument"):
            yield from map(_record, element.iterfind("PMID"))
        else:
            yield _record(element)


def _top_elements(file: IO[bytes]) -> Iterator[Element]:
    """Each child of the root once it is complete. It is dropped from the tree afterwards."""
    parser = etree.XMLPullParser(
        ["start"], tag=ROOTS, resolve_entities="internal", remove_comments=True, remove_pis=True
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
            unfinished_bytes = 0 if len(root) > 1 else unfinished_bytes + len(chunk)
            if unfinished_bytes > MAX_RECORD_BYTES:
                line = root[0].sourceline if len(root) else root.sourceline
                raise BadFile(f"has a record of over {MAX_RECORD_BYTES >> 20} MB at line {line}")
            yield from root[:-1]
            del root[:-1]
            chunk = file.read(CHUNK_BYTES)
        yield from parser.close()
    except etree.XMLSyntaxError as error:
        raise BadFile(f"is cut short, or is not well-formed XML: {error.msg}") from error


def _root(starts: list[Element]) -> Element:
    if not starts or starts[0].getparent() is not None:
        raise BadFile(f"is not PubMed XML, which starts with <{ROOTS[0]}>")
    return starts[0]


def _record(element: Element) -> Record:
    try:
        match element.tag:
            case "PubmedArticle":
                return _article(_required(element, "MedlineCitation"), element.find("PubmedData"))
            case "MedlineCitation":
                return _article(element, None)
            case "PubmedBookArticle":
                return _book(_required(element, "BookDocument"), element.find("PubmedBookData"))
            case "BookDocument":
                return _book(element, None)
            case "PMID" if element.getparent().tag not in ROOTS:
                return Deletion(*_key(element))
        raise BadRecord(f"<{element.tag:.60}> is not a kind of PubMed record")
    except BadRecord as bad:
        return bad.at_line(element.sourceline)


def _article(citation: Element, data: Element | None) -> Citation:
    pmid, version = _key(_required(citation, "PMID"))
    article = _required(citation, "Article", pmid)
    title = _text(article.find("ArticleTitle"))
    abstract, sections = _abstract(_abstract_element(article, citation), title)
    types = _texts(article, "PublicationTypeList/PublicationType")
    notices = citation.iterfind("CommentsCorrectionsList/CommentsCorrections")
    return within_limits(
        Citation(
            pmid,
            version,
            title,
            abstract,
            sections,
            year=_year(article.find("Journal/JournalIssue/PubDate")),
            journal=_text(article.find("Journal/Title")) or None,
            languages=_texts(article, "Language"),
            doi=_article_id(data, "doi") or _located_doi(article),
            pmcid=_article_id(data, "pmc") or _other_pmcid(citation),
            publication_types=types,
            mesh_terms=[_mesh_term(heading) for heading in citation.iterfind("MeshHeadingList/MeshHeading")],
            chemicals=[
                Chemical(name.get("UI"), _text(name))
                for name in citation.iterfind("ChemicalList/Chemical/NameOfSubstance")
            ],
            retracted="Retracted Publication" in types
            or any(notice.get("RefType") == "RetractionIn" for notice in notices),
        )
    )


def _book(document: Element, data: Element | None) -> Citation:
    pmid, version = _key(_required(document, "PMID"))
    book_title = _text(document.find("Book/BookTitle"))
    title = _text(document.find("ArticleTitle")) or book_title
    abstract, sections = _abstract(document.find("Abstract"), title)
    types = _texts(document, "PublicationType")
    return within_limits(
        Citation(
            pmid,
            version,
            title,
            abstract,
            sections,
            year=_year(document.find("Book/PubDate")),
            journal=book_title or None,
            languages=_texts(document, "Language"),
            doi=_article_id(document, "doi") or _article_id(data, "doi"),
            publication_types=types,
            retracted="Retracted Publication" in types,
        )
    )


def _required(parent: Element, tag: str, pmid: int | None = None) -> Element:
    if (child := parent.find(tag)) is None:
        raise BadRecord(f"it has no <{tag}>", pmid)
    return child


def _key(element: Element) -> tuple[int, int]:
    pmid = identifier(element.text, "PMID")
    return pmid, identifier(element.get("Version", 1), "Version", pmid)


def _abstract_element(article: Element, citation: Element) -> Element | None:
    """The authors' abstract or, failing that, the first in English that someone else has supplied."""
    others = (other for other in citation.iterfind("OtherAbstract") if other.get("Language", "eng") == "eng")
    candidates = chain(article.iterfind("Abstract"), others)
    return next((found for found in candidates if any(map(_text, found.iterfind("AbstractText")))), None)


def _abstract(abstract: Element | None, title: str) -> tuple[str, list[Section]]:
    parts, sections = [], []
    start = len(title) + 1
    for element in () if abstract is None else abstract.iterfind("AbstractText"):
        if not (text := _text(element)):
            continue
        label = element.get("Label") or None
        category = element.get("NlmCategory") or CATEGORIES.get((label or "").upper())
        if label or category:
            sections.append(Section(start, start + len(text), label, category))
        parts.append(text)
        start += len(text) + 1
    return "\n".join(parts), sections


def _mesh_term(heading: Element) -> MeshTerm:
    descriptor = heading.find("DescriptorName")
    return MeshTerm(
        id=None if descriptor is None else descriptor.get("UI"),
        name=_text(descriptor),
        major=any(name.get("MajorTopicYN") == "Y" for name in heading),
        qualifiers=_texts(heading, "QualifierName"),
    )


def _year(date: Element | None) -> int | None:
    return None if date is None else year_in(date.findtext("Year") or date.findtext("MedlineDate") or "")


def _article_id(parent: Element | None, kind: str) -> str | None:
    """Look in the record's own list alone: those deeper down belong to the papers that it cites."""
    ids = () if parent is None else parent.iterfind("ArticleIdList/ArticleId")
    return next((_text(element) or None for element in ids if element.get("IdType") == kind), None)


def _located_doi(article: Element) -> str | None:
    for location in article.iterfind("ELocationID"):
        if location.get("EIdType") == "doi" and location.get("ValidYN") != "N":
            return _text(location) or None
    return None


def _other_pmcid(citation: Element) -> str | None:
    """Where files before 2017 give it, sometimes with a date of release after it."""
    return next((text.split()[0] for text in _texts(citation, "OtherID") if text.startswith("PMC")), None)


def _texts(parent: Element, path: str) -> list[str]:
    return [text for element in parent.iterfind(path) if (text := _text(element))]


def _text(element: Element | None) -> str:
    """All the text within an element, on one line. No-break and thin spaces stay as they are."""
    if element is None:
        return ""
    if len(element):
        for parent in element.iter(SPACED_MATH):
            for child in parent[:-1]:
                child.tail = f"{child.tail or ''} "
        text = "".join(element.itertext())
    else:
        text = element.text or ""
    if "\n" in text or "  " in text or "\t" in text or "\r" in text:
        text = LAYOUT_SPACE.sub(" ", text)
    return text.strip(" ")
