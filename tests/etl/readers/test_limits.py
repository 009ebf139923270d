from io import BytesIO

import pyarrow as pa
import pytest

from eti_core.errors import EtiError
from etl.readers import read_records
from etl.readers.records import MAX_RECORD_BYTES, MAX_TEXT_CHARS, Citation
from tests.etl.readers.formats import WRITERS, parquet, read_file

WORDS = b"word " * 2000


class Endless(BytesIO):
    """A start, and then one piece again and again. Reading far past the limit fails the test."""

    def __init__(self, start, piece):
        super().__init__(start + piece * (MAX_RECORD_BYTES * 9 // 8 // len(piece)))

    def read(self, size=-1):
        content = super().read(size)
        assert content, "the reader should have stopped at the limit"
        return content

    read1 = read


@pytest.mark.parametrize(
    ("name", "start", "piece", "message"),
    [
        ("in.xml", b"<PubmedArticleSet>\n<PubmedArticle>", b"<i>%s</i>" % WORDS, "over 32 MB at line 2"),
        ("in.xml", b"<PubmedArticleSet>\n<PubmedArticle>", WORDS, r"over 10 MB of text.*\(line 2\)"),
        ("in.xml", b"<PubmedArticleSet>\n", b"<i>" * 1000, r"over 256 deep \(line 2\)"),
        ("in.nbib", b"\nPMID- 1\nAB  - A\n", b"      %s\n" % WORDS, "over 32 MB at line 2"),
        ("in.nbib", b"PMID- 1\n", b"\n" * 999 + b"AU  - Roe J\n", "over 500,000 lines at line 1"),
        ("in.jsonl", b'\n{"abstract": "', WORDS, "over 32 MB at line 2"),
        ("in.csv", b'pmid,title,abstract\n1,T,"', WORDS + b"\n", "over 32 MB at line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_reading_stops_at_a_limit(name, start, piece, message):
    with pytest.raises(EtiError, match=message):
        list(read_records(name, Endless(start, piece)))


def test_parquet_is_refused_from_its_footer():
    table = pa.table({"pmid": [1], "abstract": ["x" * (MAX_RECORD_BYTES + 2 * MAX_TEXT_CHARS)]})
    with pytest.raises(EtiError, match="over 32 MB at rows 1 to 1"):
        read_file("in.parquet", parquet(table, use_dictionary=False, write_statistics=False))


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_text_at_the_limit_is_read_and_a_longer_one_is_rejected(suffix):
    longest = "x" * (MAX_TEXT_CHARS - 1)
    reject, citation = read_file(f"in{suffix}", WRITERS[suffix]([(1, "TT", longest), (2, "T", longest)]))
    assert (reject.pmid, type(citation), citation.abstract) == (1, Citation, longest)
    assert reject.reason.endswith("its text has 100,001 characters, and the limit is 100,000")
