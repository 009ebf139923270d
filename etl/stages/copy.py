"""Copying a warehouse into other blocks, with its parses, its ledger and its history."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from eti_core.errors import EtiError
from eti_core.layers import BLOCKED, CATALOGUES
from eti_core.tables import LOGS, Table
from etl.files import parquet
from etl.files.storage import Storage
from etl.spark.tasks import Cluster
from etl.stages.upgrade import CURRENT
from etl.warehouse import block_sizes, layout
from etl.warehouse.edits import BlockEdit, BlockEditor
from etl.warehouse.ledger import LEDGER
from etl.warehouse.manifest import Manifest
from etl.warehouse.run import Run, start_run
from etl.warehouse.run_records import last_run_id, run_ids
from etl.warehouse.snapshot import Warehouse
from etl.warehouse.unsealed import check_unsealed


def copy(cluster: Cluster, source: Warehouse, target: Storage, block_size: int) -> Run:
    """The copy is the source's next commit, so a database that follows the source can follow it instead."""
    previous = last_run_id(source.storage, source.manifest)
    with start_run(target, "copy", create=True, after_run=previous) as run:
        if run.manifest.commits:
            if (run.manifest.commits[:-1], run.manifest.block_size) == (source.manifest.commits, block_size):
                return run  # This very copy was interrupted in its commit, which has now been finished.
            raise EtiError(f"{target} is a warehouse already. Name a new folder for the copy.")
        with run.transaction() as transaction, run.timing("copy"):
            commits = [*source.manifest.commits, *transaction.manifest.commits]
            unblocked = _unblocked_files(source)
            seals = transaction.manifest.seals | {p: source.manifest.seals.get(p) for p in unblocked}
            changed = CURRENT | {"commits": commits, "block_size": block_size, "blocks": {}}
            changed["seals"] = {path: seal for path, seal in seals.items() if seal}
            transaction.manifest = source.manifest.model_copy(update=changed)
            for path in unblocked:
                transaction.copy_in(source.storage, path, path)
            for path in map(layout.run_file, run_ids(source.storage)):
                transaction.put(path, source.storage.read(path) or b"")
            for table in filter(source.manifest.lacks, (*CATALOGUES, *LOGS)):
                for path in source.files(table):
                    transaction.write(table, path, source.read(table, path))
            if stretches := list(_stretches(source.manifest, block_size)):
                task = partial(_copy_stretch, source, transaction.warehouse)
                for edits in cluster.run("Copying blocks", task, stretches):
                    transaction.edit(edits)
            block_sizes.check_room(transaction.manifest, dict.fromkeys(transaction.manifest.blocks, 0))
            source.check_unchanged()
    return run


def _unblocked_files(source: Warehouse) -> list[str]:
    models = source.manifest.models
    return [
        *(log.path for log in source.manifest.logs),
        *([f"{models.folder}/{name}" for name in models.files] if models else []),
    ]


def _stretches(source: Manifest, block_size: int) -> Iterator[range]:
    """Ranges of PMIDs that cover the source's blocks, and that end where new blocks do."""
    end = 0
    for block in sorted(source.blocks):
        pmids = source.pmids(block)
        start, stop = pmids.start // block_size * block_size, -(-pmids.stop // block_size) * block_size
        if stop > end:
            yield range(max(start, end), stop)
            end = stop


def _copy_stretch(source: Warehouse, target: Warehouse, pmids: range) -> list[BlockEdit]:
    old, new = source.manifest, target.manifest
    blocks = [
        b for b in sorted(old.blocks) if old.pmids(b).start < pmids.stop and pmids.start < old.pmids(b).stop
    ]

    for block in blocks:
        for table in BLOCKED:
            check_unsealed(source, table, block)

    def rows_of(table: Table) -> Iterator[pa.Table]:
        for block in blocks:
            yield from source.scan(table, block, pmids)

    cursors = {table: parquet.Cursor(rows_of(table)) for table in BLOCKED}
    ledger = parquet.Cursor(source.ledger(block, pmids) for block in blocks)
    folder, edits = layout.new_staging_folder(), []
    while (ahead := ledger.peek()) is not None:
        block = int(ahead[0] // new.block_size)
        editor, end = BlockEditor(target, block, folder), new.pmids(block).stop
        editor.rebuilt_in = max(old.blocks[b].rebuilt_in for b in blocks)
        for table, cursor in cursors.items():
            editor.replace(table, np.empty(0, np.int64), cursor.until(end))
        edits.append(editor.finish(parquet.gather(ledger.until(end), LEDGER)))
    return edits
