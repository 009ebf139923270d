import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eti_core.errors import EtiError
from etl.readers.records import Citation, Reject
from tests.etl.readers.formats import read_file

GOOD = '{"pmid": 1, "title": "β title", "abstract": "Text.", "year": 2001}\n'
TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0"))


def read(content, name="in.jsonl"):
    return read_file(name, content)


@given(TEXTS, TEXTS, st.booleans())
def test_text_arrives_unchanged(title, abstract, ascii_only):
    line = json.dumps({"pmid": 1, "title": title, "abstract": abstract}, ensure_ascii=ascii_only)
    assert read(line) == [Citation(1, title=title, abstract=abstract)]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + GOOD,
        "\r\n" + GOOD.replace("\n", "\r\n \r\n"),
        GOOD.strip(),
        '{"PMID": "1", "Title": "β title", "Abstract": "Text.", "Year": "2001 Jan", "mine": []}\n',
        '{"pmid": 1.0, "title": "β title", "abstract": "Text.", "year": 2001.0, "doi": NaN}\n',
    ],
)
def test_a_file_as_people_save_it_reads_the_same(saved):
    assert read(saved) == [Citation(1, title="β title", abstract="Text.", year=2001)]


def test_gzip_and_the_case_of_the_name_make_no_difference():
    assert read(gzip.compress(GOOD.encode()), "IN.NDJSON.GZ") == read(GOOD)


def test_a_missing_title_or_abstract_is_empty():
    assert read('{"pmid": 4, "title": null}') == [Citation(4, title="", abstract="")]


@pytest.mark.parametrize(
    ("line", "pmid", "reason"),
    [
        ("{oops", None, "it is not valid JSON"),
        ("[" * 100_000, None, "it is not valid JSON"),
        ("[1]", None, "it is not a JSON object"),
        ('{"title": "T"}', None, "it has no pmid"),
        ('{"pmid": -2, "title": "T"}', None, "its pmid, -2, is not"),
        ('{"pmid": true, "title": "T"}', None, "its pmid, True, is not"),
        ('{"pmid": 2, "text": "T"}', 2, "it has neither a title nor an abstract"),
        ('{"pmid": 2, "abstract": ["T"]}', 2, "its abstract is not a string"),
        ('{"pmid": 2, "title": "a\\u0000b"}', 2, "its title holds U+0000"),
        ('{"pmid": 2, "title": "a\\ud835"}', 2, "its title holds U+D835"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_line_is_rejected_and_the_rest_go_on(line, pmid, reason):
    first, reject, last = read(f"{GOOD}\n{line}\n{GOOD}")
    assert (type(first), type(reject), reject.pmid, type(last)) == (Citation, Reject, pmid, Citation)
    assert reject.reason.startswith(f"line 3: {reason}")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "in.jsonl is empty"),
        (GOOD + GOOD[:30], "in.jsonl is cut short.* line 2"),
        ("Dear all,\n", r"in.jsonl has no usable record \(line 1: it is not valid JSON\)"),
        (GOOD.encode("utf-16"), "in.jsonl is not UTF-8"),
        (GOOD.replace("β", "é").encode("latin-1"), "in.jsonl is not UTF-8 text at line 1"),
    ],
)
def test_a_bad_file_is_refused_by_name(content, message):
    with pytest.raises(EtiError, match=message):
        read(content)


@pytest.mark.parametrize("key", ["abstractText", "paper_abstract", "AB"])
def test_abstracts_under_another_key_are_not_lost_in_silence(key):
    misnamed = GOOD.replace("abstract", key)
    with pytest.raises(EtiError, match=f"has no 'abstract' key, but has '{key}'"):
        read('{"pmid": 2, "title": "T"}\n' + misnamed)
    assert [citation.abstract for citation in read(misnamed + GOOD)] == ["", "Text."]


def test_titles_alone_load_beside_keys_that_only_mention_an_abstract():
    line = {"pmid": 1, "title": "T", "hasAbstract": "N", "abstract_length": 9, "abstract_url": "a/b"}
    assert read(json.dumps(line)) == [Citation(1, title="T")]
