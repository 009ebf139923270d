"""Reading a warehouse."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from eti_core.errors import EtiError
from eti_core.layers import BLOCKED
from eti_core.tables import Table
from etl.errors import TryLater
from etl.files import parquet
from etl.files.parquet import Names, Rows, Wanted
from etl.files.seals import Damaged, with_advice
from etl.files.storage import Storage
from etl.warehouse import format_1, layout
from etl.warehouse.ledger import LEDGER, UNTOUCHED
from etl.warehouse.manifest import Manifest
from etl.warehouse.spare import is_stored, load_manifest


@dataclass(frozen=True)
class Warehouse:
    """A warehouse as of one commit, or as a transaction would leave it. It can be sent to executors."""

    storage: Storage
    manifest: Manifest
    staged: Mapping[str, str | None] = field(default_factory=dict)
    """Where the files that a transaction has rewritten lie until it commits."""
    committed: "Warehouse | None" = None
    """As before the transaction, if it has files without checksums: only that state can vouch for those."""

    @classmethod
    def open(cls, location: str | Path | Storage) -> "Warehouse":
        storage = location if isinstance(location, Storage) else Storage.at(location)
        manifest = load_manifest(storage)
        check_no_commit(storage)
        if manifest is None:
            raise no_warehouse(storage)
        return cls(storage, manifest)

    def latest(self) -> "Warehouse":
        """As `open`, but a manifest that is still the same, which may be megabytes, is not read again."""
        check_no_commit(self.storage)
        return self if is_stored(self.storage, self.manifest) else Warehouse.open(self.storage)

    def within(self, blocks: Collection[int]) -> "Warehouse":
        """As if it had no other blocks, so that a job's tasks are sent no more than they need."""
        others = self.manifest.blocks.keys() - blocks
        their_files = {path for block in others for path in layout.block_files(block)}
        kept = {
            "blocks": {n: block for n, block in self.manifest.blocks.items() if n not in others},
            "seals": {path: seal for path, seal in self.manifest.seals.items() if path not in their_files},
        }
        return replace(
            self,
            manifest=self.manifest.model_copy(update=kept),
            staged={path: draft for path, draft in self.staged.items() if path not in their_files},
            committed=self.committed and self.committed.within(blocks),
        )

    def check_unchanged(self) -> None:
        """Readers take no lock. After reading, this tells them that all they saw was of one commit."""
        stored = self.latest().manifest.commits
        if stored != self.manifest.commits[: len(stored)]:
            raise TryLater(f"{self.storage} was updated while it was being read. Try again.")

    def blocks(self, table: Table) -> list[int]:
        """The blocks in which a table has rows."""
        return sorted(number for number, block in self.manifest.blocks.items() if table.name in block.rows)

    def files(self, table: Table) -> list[str]:
        """The files in which a table has rows, as paths within `storage`."""
        if table in BLOCKED:
            return [layout.block_file(table, block) for block in self.blocks(table)]
        return [log.path for log in self.manifest.logs if log.table == table.name]

    def scan(self, table: Table, block: int, wanted: Wanted = None, columns: Names = None) -> Rows:
        """Stream a table's rows in one block, in order of PMID; with `wanted`, only those citations'."""
        summary = self.manifest.blocks.get(block)
        if summary and table.name in summary.rows:
            yield from self.read(table, layout.block_file(table, block), wanted, columns)

    def read(self, table: Table, path: str, wanted: Wanted = None, columns: Names = None) -> Rows:
        """Stream one of a table's `files`. A column that was declared after it was written is null."""
        rows = self._checked(path, wanted, columns)
        return map(table.conform, rows) if self.manifest.lacks(table) and not columns else rows

    def ledger(self, block: int, wanted: range | None = None) -> pa.Table:
        entries = self._checked(layout.ledger_file(block), wanted) if self.manifest.entries(block) else ()
        return parquet.gather(map(self._with_all_layers, entries), LEDGER)

    def _checked(self, path: str, wanted: Wanted, columns: Names = None) -> Rows:
        try:
            yield from parquet.scan(
                self.storage, self.locate(path), wanted, columns, self.manifest.seals.get(path)
            )
        except Damaged as error:
            try:
                self.check_unchanged()
            except TryLater:  # To a reader, a file that a commit has replaced looks damaged.
                raise
            except EtiError:  # The manifest's own fault must not hide this file's.
                pass
            raise with_advice(self.storage, error) from error

    def _with_all_layers(self, entries: pa.Table) -> pa.Table:
        if self.manifest.format == 1:
            models = self.manifest.models
            entries = format_1.restate_ledger(entries, vars(models) if models else None)
        for name in UNTOUCHED.keys() - entries.column_names:
            entries = entries.append_column(name, pa.repeat(UNTOUCHED[name], len(entries)))
        return entries.select(LEDGER.names).cast(LEDGER)

    def locate(self, path: str) -> str:
        return self.staged.get(path) or path


def no_warehouse(storage: Storage) -> EtiError:
    return EtiError(f"There is no warehouse at {storage}. Make one with `eti run INPUT --out WAREHOUSE`.")


def check_no_commit(storage: Storage) -> None:
    if storage.size(layout.JOURNAL) is not None:
        raise TryLater(
            f"{storage} is in the middle of a commit. Try again in a moment or, if its writer has died, "
            "repeat that command."
        )
