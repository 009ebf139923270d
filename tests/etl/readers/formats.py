"""Rows of PMID, title and abstract, written in each format by code that shares nothing with the readers."""

import csv
import json
import textwrap
from functools import partial
from io import BytesIO, StringIO
from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.parquet as pq

from etl.readers import read_records
from tests.etl.builders import article, xml

COLUMNS = ("pmid", "title", "abstract")


def read_file(name, content):
    return list(read_records(name, BytesIO(content.encode() if isinstance(content, str) else content)))


def as_xml(rows):
    return xml(*(article(p, escape(t), f"<AbstractText>{escape(a)}</AbstractText>") for p, t, a in rows))


def as_nbib(rows):
    def field(tag, text):
        lines = textwrap.wrap(text, 30, break_long_words=False, break_on_hyphens=False)
        return f"{tag}  - " + " \n      ".join(lines) + "\n"

    return "\n".join(
        f"PMID- {pmid}\nSTAT- MEDLINE\n{field('TI', title)}{field('AB', abstract)}SO  - J Things\n"
        for pmid, title, abstract in rows
    ).encode()


def as_json_lines(rows):
    return "".join(f"{json.dumps(dict(zip(COLUMNS, row, strict=True)))}\n" for row in rows).encode()


def as_delimited(rows, **dialect):
    text = StringIO()
    csv.writer(text, **dialect).writerows([COLUMNS, *rows])
    return text.getvalue().encode()


def as_parquet(rows):
    return parquet(pa.table(list(zip(*rows, strict=True)), names=COLUMNS))


def parquet(table, **options):
    pq.write_table(table, sink := BytesIO(), **options)
    return sink.getvalue()


WRITERS = {
    ".xml": as_xml,
    ".nbib": as_nbib,
    ".jsonl": as_json_lines,
    ".csv": partial(as_delimited, quoting=csv.QUOTE_NONNUMERIC),
    ".tsv": partial(as_delimited, delimiter="\t"),
    ".parquet": as_parquet,
}
