"""Where everything lies within a warehouse. These names are part of the stored format."""

from uuid import uuid4

from eti_core.layers import BLOCKED
from eti_core.tables import CHANGES, REJECTS, STATE_FOLDER, Table

STATE = STATE_FOLDER
MANIFEST = f"{STATE}/warehouse.json"
SPARE = f"{STATE}/warehouse-spare.json"
JOURNAL = f"{STATE}/journal.json"
LOCK = f"{STATE}/lock"
MODELS = f"{STATE}/models"
RUNS = f"{STATE}/runs"
SET_ASIDE = f"{STATE}/set-aside"
STAGING = f"{STATE}/staging"


def block_file(table: Table, block: int) -> str:
    return f"{table.name}/block-{block:06d}.parquet"


def ledger_file(block: int) -> str:
    return f"{STATE}/ledger/block-{block:06d}.parquet"


def block_files(block: int) -> list[str]:
    """All that a block may have."""
    return [ledger_file(block), *(block_file(table, block) for table in BLOCKED)]


def changes_file(run_id: int, revision: int) -> str:
    return f"{CHANGES.name}/run-{run_id:06d}-{revision:06d}.parquet"


def rejects_file(input_number: int) -> str:
    return f"{REJECTS.name}/input-{input_number:06d}.parquet"


def run_file(run_id: int) -> str:
    return f"{RUNS}/{run_id:06d}.json"


def first_file(table: Table) -> str:
    """The file that a table has even without rows, so that `TABLE/*.parquet` always matches."""
    if table in BLOCKED:
        return block_file(table, 0)
    return {CHANGES: changes_file(0, 0), REJECTS: rejects_file(0)}.get(table, f"{table.name}/all.parquet")


def new_staging_folder() -> str:
    """A folder for one attempt at one task, which no retry or speculative twin shares."""
    return f"{STAGING}/{uuid4().hex}"
