"""Readers that stream an input file as citations, deletions and rejects."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import IO, cast

from eti_core.errors import EtiError
from etl.readers.json_lines import read_json_lines
from etl.readers.pubmed_xml import read_pubmed_xml
from etl.readers.records import BadFile, Record

Reader = Callable[[IO[bytes]], Iterator[Record]]

READERS: dict[str, Reader] = {".xml": read_pubmed_xml, ".jsonl": read_json_lines, ".ndjson": read_json_lines}
FORMATS = f"{', '.join(READERS)}, with or without .gz"


def reader_for(name: str) -> Reader | None:
    return READERS.get(PurePath(name.lower().removesuffix(".gz")).suffix)


def read_records(name: str, file: IO[bytes]) -> Iterator[Record]:
    """Read a file in the format that its name gives. If this raises, none of its records may be used."""
    reader = reader_for(name)
    assert reader, "inputs are chosen by their names"
    try:
        yield from reader(cast(IO[bytes], gzip.open(file)) if name.lower().endswith(".gz") else file)  # noqa: SIM115
    except BadFile as error:
        raise EtiError(f"{name} {error}. None of it was applied.") from error
    except EOFError as error:
        raise EtiError(
            f"{name} is cut short, like an unfinished download. None of it was applied."
        ) from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise EtiError(f"{name} is not a sound gzip file ({error}). None of it was applied.") from error
