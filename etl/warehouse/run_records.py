"""`_state/runs/`: the record that each run leaves."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from pydantic import Field

from eti_core.errors import EtiError
from etl.files.storage import Storage
from etl.warehouse import layout
from etl.warehouse.manifest import Manifest, Stored, load


class RunRecord(Stored):
    id: int
    command: str
    started_at: datetime
    finished_at: datetime | None = None
    """None while it runs, and if it was killed."""
    error: str | None = None
    counts: dict[str, int] = Field(default_factory=dict)
    """Of committed work."""
    seconds: dict[str, float] = Field(default_factory=dict)
    """By stage."""
    warnings: list[str] = Field(default_factory=list)


def run_ids(storage: Storage) -> list[int]:
    """Of the records that are there, newest first."""
    found = (re.fullmatch(r"([0-9]+)\.json", name) for name in storage.names(layout.RUNS))
    return sorted((int(match[1]) for match in found if match), reverse=True)


def past_runs(storage: Storage) -> Iterator[RunRecord]:
    """Newest first. Nothing rests on a record, so one that is damaged counts as pruned."""
    for run_id in run_ids(storage):
        with suppress(EtiError):
            if record := load(RunRecord, storage, layout.run_file(run_id)):
                yield record


def last_run(storage: Storage) -> RunRecord | None:
    return next(past_runs(storage), None)


def last_run_id(storage: Storage, manifest: Manifest) -> int:
    return max([manifest.run_id, *run_ids(storage)])
