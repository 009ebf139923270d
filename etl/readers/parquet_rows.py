"""Parquet with the columns `pmid`, `title` and `abstract`."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from gzip import GzipFile
from tempfile import TemporaryFile
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from etl.errors import one_line
from etl.readers.fields import citation_from, find_columns
from etl.readers.records import (
    MAX_RECORD_BYTES,
    MAX_TEXT_CHARS,
    BadFile,
    BadRecord,
    Record,
    WrongFormat,
    some_usable,
    too_large,
)

ROWS_PER_BATCH = 64
"""Few, because a long text that the file holds once may stand in every row."""


def read_parquet(file: IO[bytes]) -> Iterator[Record]:
    return some_usable(_records(file))


def _records(file: IO[bytes]) -> Iterator[Record]:
    if file.read(4) != b"PAR1":
        raise WrongFormat("is not Parquet")
    file.seek(0)
    with ExitStack() as stack:
        if isinstance(file, GzipFile):  # Parquet is read out of order, and gzip goes back by starting again.
            unpacked = stack.enter_context(TemporaryFile())
            shutil.copyfileobj(file, unpacked)
            file = unpacked
        for number, fields in enumerate(_rows(file), start=1):
            if any(value is not None for value in fields.values()):
                try:
                    yield citation_from(fields)
                except BadRecord as bad:
                    yield bad.at(f"row {number}")


def _rows(file: IO[bytes]) -> Iterator[dict[str, Any]]:
    try:
        table = pq.ParquetFile(file, buffer_size=4 << 20, pre_buffer=False, page_checksum_verification=True)
        schema = table.schema_arrow
        names = {field: schema.names[column] for field, column in find_columns(schema.names).items()}
        if schema.field(names["pmid"]).type in (pa.float16(), pa.float32()):
            raise BadFile(
                "holds its PMIDs as 32-bit floats or less, which round them: write them as integers"
            )
        _check_sizes(table.metadata, set(names.values()))
        for batch in table.iter_batches(ROWS_PER_BATCH, columns=list(names.values()), use_threads=False):
            for row in batch.to_pylist():
                yield {field: row[name] for field, name in names.items()}
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        # pyarrow reports damage as an OSError too, and tells it from a failure of storage only in words.
        if getattr(error, "errno", None) or "AWS Error" in str(error):
            raise
        raise BadFile(f"is cut short, or is damaged Parquet ({one_line(error):.200})") from error


def _check_sizes(metadata: pq.FileMetaData, names: set[str]) -> None:
    """A value's length is unknown until it is in memory, but that of its row group is in the footer."""
    first = 1
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        columns = map(group.column, range(group.num_columns))
        size = sum(column.total_uncompressed_size for column in columns if column.path_in_schema in names)
        if size > MAX_RECORD_BYTES + group.num_rows * MAX_TEXT_CHARS:
            raise too_large(f"rows {first} to {first + group.num_rows - 1}")
        first += group.num_rows
