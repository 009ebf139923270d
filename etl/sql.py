"""SQL over a warehouse, with DuckDB."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
import pyarrow.dataset

from eti_core.errors import EtiError
from etl.errors import one_line
from etl.schemas import TABLES
from etl.warehouse.snapshot import Warehouse


@contextmanager
def connect(warehouse: Warehouse) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection that has every table by name."""
    storage = warehouse.storage
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        for table in TABLES:
            # Through pyarrow, because DuckDB would have to download an extension to reach S3.
            paths = [storage.path(file) for file in warehouse.files(table)]
            dataset = pyarrow.dataset.FileSystemDataset.from_paths(
                paths, table.schema, pyarrow.dataset.ParquetFileFormat(), storage.filesystem
            )
            connection.register(table.name, dataset)
        try:
            yield connection
        except (duckdb.Error, OSError) as error:
            warehouse.check_unchanged()
            if isinstance(error, BrokenPipeError):
                raise
            # What follows a blank line only repeats the query.
            raise EtiError(one_line(re.split(r"\n\n|\nLINE \d", str(error))[0])) from error
    warehouse.check_unchanged()
