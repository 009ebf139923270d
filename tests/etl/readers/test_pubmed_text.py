import re

import pytest

from eti_core.errors import EtiError
from etl.readers.records import Citation, Reject
from tests.etl.readers.formats import read_file

ARTICLE = """\
PMID- 11
STAT- MEDLINE
DP  - Winter 1998-1999
TI  - 𝛂-Actin in the
      liver.
LID - S0001 [pii]
AB  - BACKGROUND: Little is known. MATERIALS AND
      METHODS: We gave 5\u00a0mg (n = 3). RESULTS: It grew.
AD  - Somewhere.
LA  - eng
PT  - Journal Article
JT  - Journal of things
RN  - 0 (Peptide with a name (rather long) that
      wraps)
CON - J Things. 1997. PMID: 99
RIN - J Things. 2000. doi: 10.1/notice. PMID: 98
MH  - Liver/drug
      effects/*pathology
MH  - Mice
PMC - PMC5
OAB - Du texte.
OABL- fre
AID - 10.1/own [doi]
SO  - J Things. 1998;1:1.
"""
BOOK = """\
PMID- 12
STAT- Publisher
DP  - 1993
BTI - A book of
      things
AB  - Text.
CRDT- 2001/01/01 00:00
AID - NBK1 [bookaccession]
"""
EXPORT = f"{ARTICLE}\n{BOOK}"


def read(content):
    return read_file("in.nbib", content)


def abstract_of(fields):
    [citation] = read(f"PMID- 1\nTI  - T\n{fields}\n")
    return citation.abstract, [section.label for section in citation.sections]


def test_an_article_gives_every_column():
    assert read(ARTICLE) == [
        Citation(
            11,
            title="𝛂-Actin in the liver.",
            abstract="Little is known.\nWe gave 5\u00a0mg (n = 3).\nIt grew.",
            sections=[
                (22, 38, "BACKGROUND", "BACKGROUND"),
                (39, 60, "MATERIALS AND METHODS", None),
                (61, 69, "RESULTS", "RESULTS"),
            ],
            year=1998,
            journal="Journal of things",
            languages=["eng"],
            doi="10.1/own",
            pmcid="PMC5",
            publication_types=["Journal Article"],
            mesh_terms=[(None, "Liver", True, ["drug effects", "pathology"]), (None, "Mice", False, [])],
            chemicals=[(None, "Peptide with a name (rather long) that wraps")],
            retracted=True,
        )
    ]


def test_a_chapter_has_its_own_title_and_a_whole_book_the_books():
    found = read(BOOK + BOOK.replace("BTI", "TI  - A chapter.\nBTI"))
    assert [(c.title, c.journal, c.year, c.doi) for c in found] == [
        ("A book of things", "A book of things", 1993, None),
        ("A chapter.", "A book of things", 1993, None),
    ]


@pytest.mark.parametrize(
    "line", ["      PMID- 2 too", "      TI  - not a title", "\tAB  - c", "no indent", " (PMID- 2"]
)
def test_a_continuation_line_is_text_whatever_it_looks_like(line):
    assert abstract_of(f"AB  - A\n{line}\n      b.") == (f"A {' '.join(line.split())} b.", [])


@pytest.mark.parametrize(
    ("text", "abstract", "labels"),
    [
        ("COVID-19: a review. DNA: none. It was low (OR: 2).", None, []),
        ("We used ELISA TESTING: it failed. CONCLUSIONS:", None, []),
        ("It grew. TRIAL REGISTRATION: PROSPERO: 5.", "It grew.\nPROSPERO: 5.", ["TRIAL REGISTRATION"]),
        ("AIM: To count to 3 RESULTS: We did.", "To count to 3\nWe did.", ["AIM", "RESULTS"]),
    ],
)
def test_a_label_is_told_from_an_acronym(text, abstract, labels):
    assert abstract_of(f"AB  - {text}") == (abstract or text, labels)


@pytest.mark.parametrize("language", ["", "\nOABL- eng"])
def test_only_another_abstract_in_english_stands_in_for_a_missing_one(language):
    french = "OAB - Du texte.\nOABL- fre"
    assert abstract_of(f"{french}\nOAB - Our\n      text.{language}\n{french}") == ("Our text.", [])
    assert abstract_of(french) == ("", [])


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff\n" + EXPORT.replace("\n", " \r\n"),
        EXPORT.replace("\n", "\r"),
        EXPORT.replace("\n", "\n  \n"),
        EXPORT.strip(),
        EXPORT.replace("  - ", "\u00a0 - "),
        f"{ARTICLE}\ufeff{BOOK}",
        ARTICLE.strip() + BOOK,
        f"{ARTICLE.strip()}\ufeff{BOOK}",
    ],
    ids=["Windows", "CR", "double-spaced", "no last line break", "pasted from a page", "joined", "+", "+BOM"],
)
def test_a_file_as_people_save_it_reads_the_same(saved):
    assert read_file("in.txt", saved) == read(EXPORT)


@pytest.mark.parametrize(
    ("record", "reject"),
    [
        (BOOK.replace("12", "x"), Reject(None, "line 25: its PMID, 'x', is not a whole number")),
        (BOOK.replace("PMID- 12\n", ""), Reject(None, "line 25: it has no PMID")),
        (BOOK.replace("Text", "a\0b"), Reject(12, "line 25: it holds U+0000")),
    ],
)
def test_a_bad_record_is_rejected_and_the_rest_go_on(record, reject):
    first, found, last = read(ARTICLE + record + BOOK)
    assert ([first, last], found.pmid) == (read(EXPORT), reject.pmid)
    assert found.reason.startswith(reject.reason)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "is empty"),
        ("Read me first.\n", "does not start with 'PMID- '"),
        (ARTICLE[:120], "is cut short.* the record at line 1"),
        ("PMID- 1\nSTAT- MEDLINE\nLR  - 20010101\nIS  - 1\nAB  - Half of\n", "is cut short.* at line 1"),
        (EXPORT.partition("CRDT")[0], "is cut short.* the record at line 26"),
        (ARTICLE[:120] + BOOK, "is cut short.* the record at line 1"),
        (ARTICLE + "\nPMID- 1", "is cut short.* the record at line 26"),
        (f"{ARTICLE}\nError: busy\n{BOOK}", "text that belongs to no record, at line 26"),
        (re.sub(" +", " ", EXPORT), "has lost the spacing of its tags at line 3"),
        (BOOK.replace("Text", "é").encode("cp1252"), "is not UTF-8 text at line 6"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_file_is_refused_with_the_place(content, message):
    with pytest.raises(EtiError, match=f"in.nbib .*{message}"):
        read(content)


def test_real_exports_lose_no_citation_and_no_word(shared):
    for name in ("one.nbib", "web-export.txt"):
        path = shared / "data/medline/forms" / name
        records = re.split(r"(?m)^PMID- ", path.read_text())[1:]
        abstracts = (re.search(r"(?m)^AB  - (.*(?:\n .*)*)", record) for record in records)
        expected = [
            (int(record.split()[0]), found[1].split() if found else [])
            for record, found in zip(records, abstracts, strict=True)
        ]
        assert [(c.pmid, words_with_labels(c)) for c in read(path.read_bytes())] == expected


def words_with_labels(citation):
    text = f"{citation.title}\n{citation.abstract}"
    for start, _, label, _ in reversed(citation.sections):
        text = f"{text[:start]}{label}: {text[start:]}"
    return text[len(citation.title) :].split()
