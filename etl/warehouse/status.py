"""How a warehouse stands, from its manifest and a listing of its files."""

from contextlib import suppress
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from eti_core.layers import TABLES
from etl.errors import TryLater, storage_errors
from etl.files.storage import Storage
from etl.warehouse import layout
from etl.warehouse.backlog import waiting
from etl.warehouse.inventory import inventory, listed_faults
from etl.warehouse.lock import is_locked
from etl.warehouse.manifest import Manifest, applied_files
from etl.warehouse.run_records import RunRecord, last_run, past_runs
from etl.warehouse.snapshot import Warehouse, no_warehouse
from etl.warehouse.spare import load_manifest

RunState = Literal["running", "killed", "failed", "succeeded"]


class Status(BaseModel):
    warehouse: str
    format: int
    block_size: int | None
    rows: dict[str, int]
    inputs: int
    last_input: str | None
    newest_nlm_file: str | None
    models: dict[str, str] | None
    waiting: dict[str, int]
    """The citations that each stage has yet to work on."""
    unfinished_commit: bool
    last_run: RunRecord | None
    last_run_state: RunState | None = None
    last_success_at: datetime | None = None
    """When a run last reached its end without an error. `eti verify` does not count."""
    damaged: dict[str, str] = {}
    """By path, the faults that a listing shows. `rows` leaves those files out."""


def status_of(storage: Storage) -> Status:
    """Takes no lock, so it answers while a run is writing."""
    run, state = _last_run_and_state(storage)  # First, because it may wait.
    manifest = load_manifest(storage)
    unfinished_commit = storage.size(layout.JOURNAL) is not None
    if manifest is None and not unfinished_commit:
        raise no_warehouse(storage)
    warehouse = Warehouse(storage, manifest or Manifest())
    status = status_in(warehouse, run, unfinished_commit)
    status.last_run_state = state
    finished = (run for run in past_runs(storage) if run.finished_at and run.command != "verify")
    status.last_success_at = next((run.finished_at for run in finished if not run.error), None)
    with suppress(TryLater):  # During a commit, a listing shows nothing.
        if faults := listed_faults(warehouse):
            warehouse.check_unchanged()
            status.damaged = faults
    for file in inventory(warehouse.manifest).values():
        if file.table and file.path in status.damaged:
            status.rows[file.table.name] -= file.rows
    return status


def _last_run_and_state(storage: Storage) -> tuple[RunRecord | None, RunState | None]:
    """A killed run leaves the same record as one that is going. Only the lock tells them apart."""
    run = last_run(storage)
    if run and not run.finished_at:
        with storage_errors():
            is_alive = is_locked(storage)
        asked_of, run = run.id, last_run(storage)  # Meanwhile it may have ended, and another begun.
        if run and not run.finished_at:
            return run, "running" if is_alive or run.id != asked_of else "killed"
    if run is None:
        return None, None
    return run, "failed" if run.error else "succeeded"


def status_in(warehouse: Warehouse, run: RunRecord | None, unfinished_commit: bool = False) -> Status:
    manifest = warehouse.manifest
    nlm_files, models = applied_files(manifest.inputs), manifest.models
    return Status(
        warehouse=str(warehouse.storage),
        format=manifest.format,
        block_size=manifest.block_size,
        rows={table.name: manifest.rows(table) for table in TABLES},
        inputs=len(manifest.inputs),
        last_input=manifest.inputs[-1].name if manifest.inputs else None,
        newest_nlm_file=nlm_files[max(nlm_files)].name if nlm_files else None,
        models=models.model_dump(include={"digest", "parser", "extractor"}) | models.layers
        if models
        else None,
        waiting=waiting(manifest, models),
        unfinished_commit=unfinished_commit,
        last_run=run,
    )
