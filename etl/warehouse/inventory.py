"""The files that a warehouse should have, and what a listing of its folders shows of them."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from eti_core.layers import BLOCKED, TABLES
from eti_core.tables import Table
from etl.files.seals import damaged, missing, with_advice
from etl.files.storage import Storage
from etl.warehouse import layout
from etl.warehouse.manifest import Manifest
from etl.warehouse.snapshot import Warehouse


class File(NamedTuple):
    path: str
    table: Table | None = None
    """None for a ledger, and for a file of the models."""
    block: int | None = None
    """None unless it holds citations' rows."""
    rows: int = 0

    @property
    def is_model(self) -> bool:
        return self.table is None and self.block is None


def inventory(manifest: Manifest) -> dict[str, File]:
    """By path. The manifest's two copies and the runs' records are not among them."""
    tables = {table.name: table for table in TABLES if table.name in manifest.columns and manifest.commits}
    files = [File(layout.first_file(table), table) for table in tables.values()]
    files += (File(log.path, tables[log.table], rows=log.rows) for log in manifest.logs)
    files += (file for block in sorted(manifest.blocks) for file in files_of_block(manifest, block))
    if models := manifest.models:
        files += (File(f"{models.folder}/{name}") for name in models.files)
    return {file.path: file for file in files}


def files_of_block(manifest: Manifest, block: int) -> Iterator[File]:
    """The ledger, and then the tables' files, of which `documents` is first."""
    if entries := manifest.entries(block):
        yield File(layout.ledger_file(block), None, block, entries)
    for table in BLOCKED:
        if rows := manifest.blocks[block].rows.get(table.name):
            yield File(layout.block_file(table, block), table, block, rows)


def listed_faults(warehouse: Warehouse) -> dict[str, str]:
    """By path, the files that are missing, that have another size, or that would add rows to a table."""
    storage, seals, expected = warehouse.storage, warehouse.manifest.seals, inventory(warehouse.manifest)
    found, faults = storage.sizes(expected), {}
    for path in expected:
        if path not in found:
            faults[path] = str(missing(storage, path))
        elif path in seals and seals[path].size != found[path]:
            faults[path] = str(damaged(storage, path))
    for path in sorted(found.keys() - expected.keys()):
        folder, name = posixpath.split(path)
        if folder in warehouse.manifest.columns and name.endswith(".parquet") and name[0] not in "._":
            faults[path] = f"{storage}/{path} is no part of the warehouse, but queries would read it."
    return faults


def refuse(storage: Storage, faults: dict[str, str]) -> None:
    if faults:
        first, *others = faults.values()
        raise with_advice(storage, f"{first} Other files with a fault: {len(others):,}." if others else first)
