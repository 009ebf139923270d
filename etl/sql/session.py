"""A connection to DuckDB that has a warehouse's tables."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
import pyarrow.dataset

from eti_core.errors import EtiError
from etl.errors import one_line
from etl.schemas import TABLES, Table
from etl.sql.read_only import check_read_only
from etl.sql.statements import Statement
from etl.visible import visible
from etl.warehouse.snapshot import Warehouse

EVIDENCE = """
CREATE OR REPLACE TEMP VIEW evidence AS
SELECT events.*, sentences.text AS sentence, section_category, title, year, journal, retracted
FROM sentences JOIN events USING (pmid, sentence_id) JOIN documents USING (pmid)
"""
NOT_A_BASE_TABLE = re.compile(
    r"Can only (\w+( from)? base table|modify view)|is not an? table|is of type View"
)


class Session:
    """A database in memory that has every table by name, and changes no file of the warehouse."""

    def __init__(self, warehouse: Warehouse, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection
        self._read(warehouse)

    def refresh(self) -> None:
        """Move on to the latest commit, keeping the user's own tables and settings."""
        latest = Warehouse.open(self._warehouse.storage)
        if latest.manifest.commits != self._warehouse.manifest.commits:
            self._read(latest)

    def run(self, statement: Statement) -> duckdb.DuckDBPyRelation | None:
        """A query's rows are computed only when they are fetched."""
        check_read_only(statement, self._warehouse.storage, self.connection)
        return self.connection.sql(statement.text)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Whatever is fetched within it is of one commit, and DuckDB's errors become one line."""
        try:
            yield
        except (duckdb.Error, OSError) as error:
            self._warehouse.check_unchanged()
            if isinstance(error, BrokenPipeError):
                raise
            # What follows a blank line only repeats the query.
            message = visible(one_line(re.split(r"\n\n|\nLINE \d", str(error))[0]))
            if NOT_A_BASE_TABLE.search(message):
                message = f"{message.rstrip('.')}. The warehouse is read-only here."
            raise EtiError(message) from error
        self._warehouse.check_unchanged()

    def _read(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse
        with self.reading():
            for table in TABLES:
                self.connection.register(table.name, self._source(table))
            self.connection.execute(EVIDENCE).fetchall()

    def _source(self, table: Table) -> duckdb.DuckDBPyRelation | pyarrow.dataset.Dataset:
        """DuckDB's own reader knows the tables' sizes, and so joins them in a fraction of the memory.

        But it needs a file, takes some paths for patterns, and would have to download an extension for S3.
        """
        storage = self._warehouse.storage
        paths = [storage.path(file) for file in self._warehouse.files(table)]
        if paths and storage.is_local and not re.search(r"[*?[]", storage.root):
            return self.connection.read_parquet(paths, hive_partitioning=False)
        return pyarrow.dataset.FileSystemDataset.from_paths(
            paths, table.schema, pyarrow.dataset.ParquetFileFormat(), storage.filesystem
        )


@contextmanager
def open_session(warehouse: Warehouse) -> Iterator[Session]:
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        yield Session(warehouse, connection)


@contextmanager
def connect(warehouse: Warehouse) -> Iterator[duckdb.DuckDBPyConnection]:
    """For ETI's own queries, which all see one commit."""
    with open_session(warehouse) as session, session.reading():
        yield session.connection
