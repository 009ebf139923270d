"""Giving a warehouse this release's format, tables, columns and layers. No row changes, and no model runs."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from eti_core.layers import COLUMNS, TABLES
from etl.console.progress import note
from etl.files import parquet
from etl.files.seals import UNSOUND, Seal, advising
from etl.spark.tasks import Cluster, deal
from etl.warehouse import layout
from etl.warehouse.inventory import File, inventory
from etl.warehouse.ledger import LEDGER
from etl.warehouse.manifest import FORMAT, LAYER_NAMES
from etl.warehouse.run import Run
from etl.warehouse.snapshot import Warehouse
from etl.warehouse.transaction import Transaction
from etl.warehouse.unsealed import check_unsealed, checked_ledger

CURRENT: dict[str, object] = {"format": FORMAT, "layers": LAYER_NAMES, "columns": COLUMNS}
"""A manifest's fields, once its files have this release's shape."""


def upgrade(cluster: Cluster, run: Run, bad_files: Collection[str] = ()) -> None:
    """`bad_files` are left as they are, for the repair that follows."""
    with upgrading(cluster, run, bad_files):
        pass


@contextmanager
def upgrading(cluster: Cluster, run: Run, bad_files: Collection[str] = ()) -> Iterator[Transaction]:
    """A transaction that starts with any upgrade that is due. If the body raises, there has been none.

    It is one commit, because all files of a table must have one schema between runs.
    """
    old = run.warehouse
    with run.transaction() as transaction:
        if not old.manifest.is_current:
            with run.timing("upgrade"):
                _reshape(cluster, transaction, old, bad_files)
        yield transaction
    if not old.manifest.is_current:
        note(f"Upgraded {run.storage}: {outline(old)}. Earlier releases of ETI can no longer open it.")
        if old.manifest.format == 1 and run.record.command != "verify":
            note("Its files have no checksums yet. `eti verify --repair` checks them all, and adds those.")


def _reshape(cluster: Cluster, transaction: Transaction, old: Warehouse, bad_files: Collection[str]) -> None:
    transaction.manifest = transaction.manifest.model_copy(update=CURRENT)
    seals, expected = transaction.manifest.seals, inventory(old.manifest)
    for path, size in old.storage.sizes(expected).items():
        if path in expected:
            seals.setdefault(path, Seal(size))
    rewrites = _rewrites(old)
    seals |= {file.path: UNSOUND for file in rewrites if file.path in bad_files}
    if files := [file for file in rewrites if file.path not in bad_files]:
        for staged in cluster.run("Upgrading", partial(_rewrite, old), deal(files, cluster.cores)):
            for path, written in staged.items():
                transaction.stage(path, written)
    for table in filter(old.manifest.lacks, TABLES):
        if not (first := expected.get(layout.first_file(table))) or not first.rows:
            transaction.write(table, layout.first_file(table))


def outline(old: Warehouse) -> str:
    """What `upgrade` does."""
    manifest = old.manifest
    parts = [f"format {manifest.format} to {FORMAT}"] if manifest.format != FORMAT else []
    parts += [f"new layer {name}" for name in LAYER_NAMES if name not in manifest.layers]
    for table in TABLES:
        new_columns = [f"new column {table.name}.{name}" for name in manifest.lacks(table)]
        parts += new_columns if table.name in manifest.columns else [f"new table {table.name}"]
    return f"{', '.join(parts)}; files written again: {len(_rewrites(old)):,}"


def _rewrites(old: Warehouse) -> list[File]:
    manifest = old.manifest
    has_old_ledger = (manifest.format, manifest.layers) != (FORMAT, LAYER_NAMES)
    files = (file for file in inventory(manifest).values() if not file.is_model)
    return [
        file for file in files if (file.rows and manifest.lacks(file.table) if file.table else has_old_ledger)
    ]


def _rewrite(old: Warehouse, files: Sequence[File]) -> dict[str, parquet.Written]:
    folder, staged = layout.new_staging_folder(), dict[str, parquet.Written]()
    for path, table, block, _ in files:
        if table and block is not None:
            check_unsealed(old, table, block)
        with advising(old.storage):
            rows = old.read(table, path) if table else [checked_ledger(old, block or 0)]
        schema = table.schema if table else LEDGER
        staged[path] = parquet.write_file(old.storage, f"{folder}/{len(staged)}", rows, schema)
    return staged
