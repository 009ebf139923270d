import pytest

from eti_core.corpora.discourse import read_discourse
from eti_core.corpora.sources import identify
from eti_core.corpora.umls import read_semantic_types
from eti_core.errors import EtiError


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def marked(articles):
    return {a.name: sorted([a.text[s:e] for s, e in parts] for parts in a.connectives) for a in articles}


def pdtb_row(kind, spans=""):
    return "|".join([kind, "00", "03", spans, *[""] * 44]) + "\r\n"


def test_gdtb_gives_the_explicit_connectives_that_have_a_span(tmp_path):
    rows = "Explicit|0..2;12..16||\nExplicit|||\nHypophora|||\nAltLexC|3..5|\n"
    write(tmp_path, {"raw/GUM_a": "If it rains then we stay .", "gold/GUM_a": rows, "raw/.DS_Store": b"\xff"})
    assert marked(read_discourse(tmp_path)) == {"GUM_a": [["If", "then"]]}


def test_all_of_gdtb_is_read(shared):
    articles = read_discourse(shared / "data/gdtb")
    assert len(articles) == 237
    assert 7500 < sum(len(article.connectives) for article in articles) <= 7785 - 59
    assert "-NC" in identify(shared / "data/gdtb").licence


def test_pdtb_offsets_count_bytes_and_unannotated_texts_are_left_out(tmp_path):
    files = {
        "raw/00/wsj_0003": b".START \n\nCaf\xe9s shut. But bars thrive.\n",
        "raw/00/wsj_0004": ".START \n",
        "data/00/wsj_0003.pipe": pdtb_row("EntRel") + pdtb_row("Explicit", "21..24"),
    }
    assert marked(read_discourse(write(tmp_path, files))) == {"wsj_0003": [["But"]]}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.txt": ""}, "not laid out as BioDRB"),
        ({"raw/a": "So.", "gold/b": ""}, "has no annotations"),
        ({"raw/a": "So.", "gold/a": "Implicit|0|"}, "marks no explicit connective"),
        ({"raw/a": "So.", "gold/a": "\nExplicit|0..9|"}, "line 2: 0..9 does not mark words"),
        ({"raw/a": "So.", "b.pipe": pdtb_row("Explicit", "0..2")}, "has no text"),
        ({"raw/a": "So.", "a.pipe": "Explicit|0..2|"}, "48 columns of PDTB 2.0, and found 3"),
    ],
)
def test_a_faulty_corpus_is_refused_with_its_cause(tmp_path, files, message):
    with pytest.raises(EtiError, match=message):
        read_discourse(write(tmp_path, files))


def name_row(concept, name, language="ENG", suppressed="N"):
    return f"{concept}|{language}|P|L1|PF|S1|Y|A1||||SRC|PT|1|{name}|0|{suppressed}||\n"


def test_umls_gives_every_type_of_each_wanted_english_term(tmp_path):
    names = [
        name_row("C1", "Cold"),
        name_row("C2", "cold"),
        name_row("C2", "Chill"),
        name_row("C3", "rat", language="FRE"),
        name_row("C3", "rat", suppressed="O"),
    ]
    types = "C1|T047|B2|Disease|AT1||\r\nC2|T070|B2|Phenomenon|AT2||\r\nC3|T015|A1|Mammal|AT3||\r\n\r\n"
    write(tmp_path, {"MRCONSO.RRF": "".join(names), "MRSTY.RRF": types})
    assert read_semantic_types(tmp_path, {"cold", "rat"}, str.lower) == {"cold": ["T047", "T070"]}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"MRCONSO.RRF": ""}, "has no MRSTY.RRF"),
        ({"MRCONSO.RRF": "C1|ENG|\n", "MRSTY.RRF": ""}, "line 1: expected 18 columns"),
        ({"MRCONSO.RRF": b"\x1f\x8b", "MRSTY.RRF": ""}, "not UTF-8"),
    ],
)
def test_faulty_umls_files_are_refused_with_their_cause(tmp_path, files, message):
    with pytest.raises(EtiError, match=message):
        read_semantic_types(write(tmp_path, files), set(), str.lower)
