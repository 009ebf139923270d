"""JSON Lines: an object to a line, with `pmid`, `title` and `abstract`."""

import json
import re
from collections.abc import Iterator
from io import TextIOWrapper
from typing import IO, Any

from etl.readers.records import (
    MAX_RECORD_BYTES,
    BadFile,
    BadRecord,
    Citation,
    Record,
    Reject,
    identifier,
    within_limits,
    year_in,
)

# JSON can spell these, but PostgreSQL cannot store the first nor Parquet the others.
NOT_TEXT = re.compile("[\0\ud800-\udfff]")
LIKE_ABSTRACT = re.compile(r"(?i)abs?|(?!has|is).*abstract.*(?<!url)(?<!link)")


def read_json_lines(file: IO[bytes]) -> Iterator[Record]:
    first_reject: Reject | None = None
    has_citations = has_abstracts = False
    misnamed: str | None = None
    for number, line in _lines(file):
        try:
            as_written = _object(line, number)
            fields = {key.lower(): value for key, value in as_written.items()}
            if not (has_abstracts := has_abstracts or "abstract" in fields):
                misnamed = misnamed or _key_like_abstract(as_written)
            citation = _citation(fields)
        except BadRecord as bad:
            first_reject = first_reject or bad.at_line(number)
            yield bad.at_line(number)
        else:
            has_citations = True
            yield citation
    if misnamed and not has_abstracts:
        raise BadFile(f"has no 'abstract' key, but has {misnamed!r:.40}: rename that key, or remove it")
    if not has_citations:
        raise BadFile(f"has no usable record ({first_reject.reason})" if first_reject else "is empty")


def _lines(file: IO[bytes]) -> Iterator[tuple[int, str]]:
    text = TextIOWrapper(file, encoding="utf-8-sig")
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD_BYTES), ""), start=1):
            if len(line) == MAX_RECORD_BYTES:
                raise BadFile(f"has a record of over {MAX_RECORD_BYTES >> 20} MB at line {number}")
            if line.strip():
                yield number, line
    except UnicodeDecodeError as error:
        raise BadFile("is not UTF-8 text: save it as UTF-8") from error


def _object(line: str, number: int) -> dict[str, Any]:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError) as error:
        if not line.endswith("\n"):
            raise BadFile(f"is cut short, or is not JSON Lines: line {number} breaks off") from error
        raise BadRecord("it is not valid JSON") from error
    if not isinstance(fields, dict):
        raise BadRecord("it is not a JSON object; JSON Lines has one on each line")
    return fields


def _key_like_abstract(fields: dict[str, Any]) -> str | None:
    texts = (key for key, value in fields.items() if value and isinstance(value, str | list | dict))
    return next(filter(LIKE_ABSTRACT.fullmatch, texts), None)


def _citation(fields: dict[str, Any]) -> Citation:
    pmid = identifier(fields.get("pmid"), "pmid")
    if "title" not in fields and "abstract" not in fields:
        raise BadRecord("it has neither a title nor an abstract field", pmid)

    def text(key: str) -> str:
        value = fields.get(key)
        if value is None or value != value:  # pandas writes a missing value as NaN.
            return ""
        if not isinstance(value, str):
            raise BadRecord(f"its {key} is not a string", pmid)
        if found := NOT_TEXT.search(value):
            raise BadRecord(f"its {key} holds U+{ord(found[0]):04X}, which is not text", pmid)
        return value

    return within_limits(
        Citation(
            pmid,
            version=1 if fields.get("version") is None else identifier(fields["version"], "version", pmid),
            title=text("title"),
            abstract=text("abstract"),
            year=year_in(str(fields.get("year"))),
            journal=text("journal") or None,
            doi=text("doi") or None,
        )
    )
