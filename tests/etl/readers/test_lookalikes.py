import gzip
from io import BytesIO
from zipfile import ZipFile

import pytest

from eti_core.errors import EtiError
from tests.etl.readers.formats import WRITERS, read_file

ROWS = [(1, "T", "Text.")]


def zipped(name):
    with ZipFile(sink := BytesIO(), "w") as archive:
        archive.writestr(name, "content")
    return sink.getvalue()


@pytest.mark.parametrize("suffix", [*WRITERS, ".xml.gz"])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<!DOCTYPE html>\n<html><body>502<br></body></html>\n", "but a web page"),
        (
            '<?xml version="1.0"?>\n<eFetchResult><ERROR>No id</ERROR></eFetchResult>\n',
            "error message from NCBI",
        ),
        ('{"error":"API rate limit exceeded"}\n', "error message from NCBI"),
        ('<?xml version="1.0"?>\n<eSearchResult/>\n', "call efetch with db=pubmed"),
        (zipped("in.xml"), "is a zip file: unpack it"),
        (zipped("[Content_Types].xml"), "is an Excel workbook.*'CSV UTF-8'"),
        ("TY  - JOUR\nAN  - 1\nER  - \n", "is RIS.*the format 'PubMed'"),
        ("\n1. J Things. 2001.\n\nT\n\nText.\n\nPMID: 1\n", r"'Abstract \(text\)'.*the format 'PubMed'"),
        ("1: Roe J. T. J Things. 2001. PMID:\r\n1.\r\n", r"'Summary \(text\)'.*the format 'PubMed'"),
        ("11\r\n12", "is a list of PMIDs"),
        ('{"pmid":{"0":1},"title":{"0":"T"}}', "is one JSON value.*orient='records'"),
        ('[{"pmid": 1, "title": "T"}]\n', "is one JSON value.*jq -c"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_another_kind_of_file_is_named_whatever_its_suffix(suffix, content, message):
    with pytest.raises(EtiError, match=f"in{suffix} .*{message}"):
        read_file(f"in{suffix}", content)


@pytest.mark.parametrize("real", [".xml", ".nbib", ".jsonl", ".csv", ".parquet"])
def test_a_file_under_the_wrong_suffix_is_told_the_right_one(real):
    for suffix in {".xml", ".nbib", ".jsonl", ".csv", ".parquet"} - {real}:
        with pytest.raises(EtiError, match=f"end its name with {real}"):
            read_file(f"in{suffix}", WRITERS[real](ROWS))
    with pytest.raises(EtiError, match=r"is gzipped: add \.gz"):
        read_file(f"in{real}", gzip.compress(WRITERS[real](ROWS), mtime=0))
    with pytest.raises(EtiError, match="gzipped twice"):
        read_file(f"in{real}.gz", gzip.compress(gzip.compress(WRITERS[real](ROWS), mtime=0)))
    with pytest.raises(EtiError, match=r"take \.gz off its name"):
        read_file(f"in{real}.gz", WRITERS[real](ROWS))
