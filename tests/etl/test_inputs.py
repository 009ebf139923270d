import pytest

from eti_core.errors import EtiError
from etl.inputs import find_inputs
from etl.storage import Storage
from tests.etl.builders import article, xml


def test_files_come_as_named_and_a_folders_in_order_of_their_paths(new_location):
    folder = Storage.at(new_location())
    for path in (
        "up dates/b.xml",
        "base/c.jsonl.gz",
        "base/c.jsonl.gz.md5",
        "base/._c.xml",
        "README.txt",
        "z.xml",
    ):
        folder.write(path, xml(article(1)))
    found = find_inputs([f"{folder}/z.xml", f"{folder}/"])
    assert [file.name for file in found] == ["z.xml", "c.jsonl.gz", "b.xml", "z.xml"]
    assert len({file.md5() for file in found}) == 1


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("missing.xml", "Found no file at missing.xml"),
        ("notes.docx", "Cannot tell the format of notes.docx.*jsonl"),
        (".", "holds no file that ETI reads"),
        ("", "is empty"),
        ("ftp://127.0.0.1/a.xml", "Cannot use ftp://"),
        ("~no-such-user/a.xml", "Cannot find the home folder"),
        ("file://[bad", "should look like file:///PATH"),
    ],
)
def test_a_wrong_input_is_named(tmp_path, monkeypatch, location, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.docx").touch()
    with pytest.raises(EtiError, match=message):
        find_inputs([location])


def test_a_missing_bucket_is_named(s3):
    with pytest.raises(EtiError, match="Cannot open the S3 bucket 'no-such-bucket'"):
        Storage.at("s3://no-such-bucket/warehouse")
