"""A connection to DuckDB that has a warehouse's tables."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import TypeVar

import duckdb
from duckdb.func import SPECIAL
from duckdb.sqltypes import VARCHAR
from pyarrow.dataset import Dataset, FileSystemDataset, ParquetFileFormat
from pyarrow.fs import LocalFileSystem

from eti_core.errors import EtiError
from eti_core.layers import TABLES
from eti_core.tables import Table
from etl.console.interrupts import until_interrupted
from etl.console.visible import visible
from etl.errors import one_line, storage_errors, storage_failure
from etl.sql.concepts import ConceptFinder
from etl.sql.lent_files import LentFiles
from etl.sql.read_only import check_read_only
from etl.sql.script import Statement
from etl.sql.views import VIEWS
from etl.warehouse.snapshot import Warehouse

T = TypeVar("T")

OWN_CATALOG = "ATTACH ':memory:' AS eti_views; SET search_path = 'memory.main,eti_views.main'"
"""Last in the search path, so that a user's own table comes before a view of the same name."""
UNDER = """
CREATE MACRO eti_views.under(wanted) AS TABLE
SELECT concept(wanted) AS concept_id
UNION SELECT concept_id FROM concepts WHERE list_contains(ancestors, concept(wanted))
"""
FUNCTIONS = ("concept", "try_concept", "try_gene", "under")
FOR_S3 = "SET parquet_metadata_cache = true; SET threads = greatest(current_setting('threads'), 8)"
"""A thread makes one request at a time, and mostly waits for it."""
NOT_A_BASE_TABLE = re.compile(
    r"Can only (\w+( from)? base table|modify view)|is not an? table|is of type View"
)


class Session:
    """A database in memory that has every table and view by name, and changes no file of the warehouse."""

    def __init__(self, warehouse: Warehouse, connection: duckdb.DuckDBPyConnection) -> None:
        self._warehouse, self.connection = warehouse, connection
        self._declared: list[str] = []
        self._lent = LentFiles(warehouse.storage)
        self._failed_lookup: Exception | None = None
        self._lookups = Lock()
        if not warehouse.storage.is_local:
            connection.register_filesystem(self._lent)
            connection.execute(FOR_S3)
        self.read(self._declare_tables)
        self.read(self._declare_views)

    def refresh(self) -> None:
        """Move on to the latest commit, keeping the user's own tables and settings."""
        with storage_errors():
            self._warehouse = self._warehouse.latest()
        if self._warehouse.manifest.commits != self._declared:
            self.read(self._declare_tables)

    def show_only(self, blocks: Collection[int]) -> None:
        """From now on the tables have just these blocks, so that a query need not look into every file."""
        self._register(self._warehouse.within(blocks))

    def run(self, statement: Statement) -> duckdb.DuckDBPyRelation | None:
        """A query's rows are computed only when they are fetched."""
        check_read_only(statement, self._warehouse.storage, self.connection)
        return self.connection.sql(statement.text)

    def read(self, work: Callable[[], T]) -> T:
        """Whatever `work` fetches is of one commit, and DuckDB's errors become one line."""
        self._lent.failure = self._failed_lookup = None
        try:
            # A thread that waits for DuckDB misses Ctrl-C.
            result = until_interrupted(work, self.connection.interrupt)
        except (duckdb.Error, OSError) as error:
            self._check_unchanged()
            if isinstance(error, BrokenPipeError):
                raise
            self._check_lookups()
            if self._lent.failure:
                raise storage_failure("Storage failed", self._lent.failure) from error
            # What follows a blank line only repeats the query.
            message = visible(one_line(re.split(r"\n\n|\nLINE \d", str(error))[0]))
            if NOT_A_BASE_TABLE.search(message):
                message = f"{message.rstrip('.')}. The warehouse is read-only here."
            raise EtiError(message) from error
        self._check_unchanged()
        self._check_lookups()
        return result

    def _check_lookups(self) -> None:
        """DuckDB rewords a function's error, and drops it if the query turns out to have no rows."""
        if self._failed_lookup:
            raise self._failed_lookup

    def _look_up(self, method: Callable[[ConceptFinder, str], str | None], name: str | None) -> str | None:
        try:
            with self._lookups, storage_errors():
                return None if name is None else method(self.concepts, name)
        except EtiError as error:
            self._failed_lookup = error
            raise

    def _check_unchanged(self) -> None:
        with storage_errors():
            self._warehouse.check_unchanged()

    def _declare_tables(self) -> None:
        self._lent.forget()
        self.concepts = ConceptFinder(self._warehouse)
        self._register(self._warehouse)
        self._declared = self._warehouse.manifest.commits

    def _register(self, warehouse: Warehouse) -> None:
        for table in TABLES:
            self.connection.register(table.name, self._source(warehouse, table))

    def _declare_views(self) -> None:
        self.connection.execute(OWN_CATALOG)
        for view in VIEWS:
            self.connection.execute(f"CREATE VIEW eti_views.{view.name} AS {view.query}")
        self._declare_lookup("concept", ConceptFinder.require)
        self._declare_lookup("try_concept", ConceptFinder.find)
        self._declare_lookup("try_gene", ConceptFinder.find_gene)
        self.connection.execute(UNDER)

    def _declare_lookup(self, function: str, method: Callable[[ConceptFinder, str], str | None]) -> None:
        def look_up(name: str | None) -> str | None:
            return self._look_up(method, name)

        self.connection.create_function(function, look_up, [VARCHAR], VARCHAR, null_handling=SPECIAL)

    def _source(self, warehouse: Warehouse, table: Table) -> duckdb.DuckDBPyRelation | Dataset:
        """DuckDB's own reader knows the tables' sizes, and so joins them in a fraction of the memory.

        But it needs a file, and takes some paths for patterns.
        """
        storage, lacking = warehouse.storage, warehouse.manifest.lacks(table)
        files = warehouse.files(table)
        if not files or (storage.is_local and re.search(r"[*?[]", storage.root)):
            return FileSystemDataset.from_paths(
                list(map(storage.path, files)), table.schema, ParquetFileFormat(), LocalFileSystem()
            )
        paths = list(map(storage.path if storage.is_local else self._lent.url, files))
        rows = self.connection.read_parquet(paths, hive_partitioning=False, union_by_name=bool(lacking))
        if not lacking:
            return rows
        declared = self.connection.from_arrow(table.schema.empty_table())
        return rows.project(
            ", ".join(
                f'"{name}"' if name in rows.columns else f'NULL::{kind} AS "{name}"'
                for name, kind in zip(declared.columns, declared.types, strict=True)
            )
        )


@contextmanager
def open_session(warehouse: Warehouse) -> Iterator[Session]:
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        yield Session(warehouse, connection)
