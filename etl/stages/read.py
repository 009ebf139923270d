"""The first half of ingest: a task for each input turns it into records under staging."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BufferedReader

import pyarrow as pa

from eti_core.errors import EtiError
from eti_core.tables import REJECTS
from etl.files import parquet
from etl.files.storage import Storage
from etl.readers import read_records
from etl.readers.limits import extent_of
from etl.readers.records import Citation, Deletion, Record, Reject
from etl.warehouse import layout
from etl.warehouse.hashes import RECORDS, records_table
from etl.warehouse.manifest import Input

RECORDS_PER_BATCH = 5000
BYTES_PER_BATCH = 16 << 20
ROW_GROUP_BYTES = 2 << 20
"""Small, because the task for a block reads only the row groups that hold its PMIDs."""
BYTES_PER_RECORD = 300
BYTES_PER_ENTRY = 30
"""About what a record takes beside its characters, and an entry in one of its lists."""
WEIGHT = pa.field("weight", pa.int32())
STAGED = RECORDS.append(WEIGHT)


@dataclass(frozen=True)
class Delivery:
    input: Input
    path: str
    """Of the input's copy under staging."""


@dataclass(frozen=True)
class Reading:
    records: parquet.Written | None
    rejects: parquet.Written | None
    spread: Counter[int]
    """The number of records by `pmid // grain`."""


def read_input(storage: Storage, grain: int, delivery: Delivery) -> Reading | EtiError:
    """A bad file is a result rather than a failure: trying again is no use, and the files before it stand."""
    name, folder = delivery.input.name, layout.new_staging_folder()
    spread: Counter[int] = Counter()
    with (
        storage.open(delivery.path) as file,
        parquet.Writer(storage, f"{folder}/records.parquet", ROW_GROUP_BYTES) as records,
        parquet.Writer(storage, f"{folder}/rejects.parquet") as rejects,
    ):
        try:
            for batch in _batches(read_records(name, BufferedReader(file, 4 << 20))):
                usable = [(record, weight) for record, weight in batch if not isinstance(record, Reject)]
                bad = [{**r._asdict(), "source_file": name} for r, _ in batch if isinstance(r, Reject)]
                records.add(_staged(usable, delivery.input))
                rejects.add(pa.Table.from_pylist(bad, REJECTS.schema))
                spread.update(record.pmid // grain for record, _ in usable)
        except EtiError as error:
            return error
        return Reading(records.finish(), rejects.finish(), spread)


def _batches(records: Iterator[Record]) -> Iterator[list[tuple[Record, int]]]:
    batch: list[tuple[Record, int]] = []
    size = 0
    for record in records:
        weight = _weight(record)
        batch.append((record, weight))
        size += weight
        if len(batch) == RECORDS_PER_BATCH or size >= BYTES_PER_BATCH:
            yield batch
            batch, size = [], 0
    yield batch


def _weight(record: Record) -> int:
    if isinstance(record, Citation):
        chars, entries = extent_of(record)
        return BYTES_PER_RECORD + chars + BYTES_PER_ENTRY * entries
    return BYTES_PER_RECORD + (len(record.reason) if isinstance(record, Reject) else 0)


def _staged(weighed: Sequence[tuple[Citation | Deletion, int]], source: Input) -> pa.Table:
    weighed = sorted(weighed, key=lambda pair: pair[0].pmid)
    table = records_table([record for record, _ in weighed], source.name, source.rank)
    return table.append_column(WEIGHT, pa.array([weight for _, weight in weighed], WEIGHT.type))
