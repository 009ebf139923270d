"""A run: one command's hold on a warehouse, and its commits."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import UTC, datetime

from eti_core.errors import EtiError
from etl.console.progress import note
from etl.errors import one_line, storage_errors
from etl.files.seals import Damaged, with_advice
from etl.files.storage import Storage
from etl.warehouse import journal, layout
from etl.warehouse.lock import Check, hold_lock
from etl.warehouse.manifest import Manifest
from etl.warehouse.run_records import RunRecord, last_run_id
from etl.warehouse.snapshot import Warehouse, no_warehouse
from etl.warehouse.spare import COPIES, load_manifest, soundest_manifest
from etl.warehouse.transaction import Transaction


class Run:
    def __init__(self, storage: Storage, check_lock: Check, manifest: Manifest, record: RunRecord) -> None:
        self.storage, self.manifest, self.record = storage, manifest, record
        self._check_lock = check_lock
        self.is_committing = False
        """If this stays true after a failure, the tables are of two revisions until the next run."""
        self.watch: Callable[[str], AbstractContextManager[object]] = nullcontext
        """Entered with the name of each stage, for whoever measures more than its time."""

    @property
    def warehouse(self) -> Warehouse:
        """As of the last commit."""
        return Warehouse(self.storage, self.manifest)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Commit what the body stages, unless it raises or changes nothing."""
        transaction = Transaction(self.storage, self.manifest, self.record.id)
        yield transaction
        same_history = transaction.manifest.model_copy(update={"commits": self.manifest.commits})
        if transaction.staged or same_history != self.manifest:
            with self.timing("commit"):
                self._commit(transaction)

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started = time.monotonic()
        with self.watch(stage):
            yield
        seconds = self.record.seconds
        seconds[stage] = round(seconds.get(stage, 0) + time.monotonic() - started, 3)

    def count(self, **counts: int) -> None:
        self.record.counts = dict(Counter(self.record.counts) + Counter(counts))

    def _commit(self, transaction: Transaction) -> None:
        transaction.manifest.run_id = self.record.id
        content = transaction.manifest.dump()
        for path in COPIES:
            transaction.put(path, content)
        commit = journal.prepare(self.storage, transaction.staged)
        self.is_committing = True
        journal.commit(self.storage, commit, self._check_lock)
        self.is_committing = False
        self.manifest = transaction.manifest
        sizes = [step.size for step in commit.steps if step.size is not None]
        self.count(**transaction.counts, files_written=len(sizes), bytes_written=sum(sizes))
        self._save_record()

    def _save_record(self) -> None:
        self._check_lock()
        journal.publish(self.storage, layout.run_file(self.record.id), self.record)

    def _discard_old_models(self) -> None:
        if models := self.manifest.models:
            for digest in set(self.storage.names(layout.MODELS)) - {models.digest}:
                self.storage.discard(f"{layout.MODELS}/{digest}")

    def _finish(self, error: BaseException | None) -> None:
        self._check_lock()
        if not self.is_committing:  # Otherwise the next run needs the staged files.
            self.storage.discard(layout.STAGING)
            self._discard_old_models()
        self.record.finished_at = datetime.now(UTC)
        self.record.error = None if error is None else one_line(error) or type(error).__name__
        self._save_record()


@contextmanager
def start_run(
    storage: Storage, command: str, *, create: bool = False, after_run: int = 0, mend: bool = False
) -> Iterator[Run]:
    """Take the lock, and finish whatever commit the last writer left. `mend` accepts the spare manifest."""
    with storage_errors():
        _check_place(storage, create, mend)
        with hold_lock(storage) as check_lock:
            journal.recover(storage, check_lock)
            soundest, faults = soundest_manifest(storage)
            if layout.MANIFEST in faults and not mend:
                raise with_advice(storage, faults[layout.MANIFEST])
            manifest = soundest or committed_manifest(storage, create)
            for path, fault in faults.items():
                note(f"{fault} It is restored from its twin.")
                journal.publish(storage, path, manifest)
            run_id = max(last_run_id(storage, manifest), after_run) + 1
            record = RunRecord(id=run_id, command=command, started_at=datetime.now(UTC))
            run = Run(storage, check_lock, manifest, record)
            run._save_record()
            try:
                yield run
            except BaseException as error:
                with suppress(Exception):  # Whatever stopped the run may well stop this too.
                    run._finish(error)
                raise
            run._finish(None)


def _check_place(storage: Storage, create: bool, mend: bool) -> None:
    """Refuse a wrong path or an unknown format before leaving so much as a lock file there."""
    if storage.size("") is not None:
        raise EtiError(f"{storage} is a file, and a warehouse is a folder.")
    if storage.size(layout.JOURNAL) is None:
        with suppress(Damaged) if mend else nullcontext():
            committed_manifest(storage, create)


def committed_manifest(storage: Storage, create: bool = True) -> Manifest:
    """With `create`, a place that is still empty has an empty one."""
    if manifest := load_manifest(storage):
        return manifest
    if not create:
        raise no_warehouse(storage)
    if any(name not in (layout.STATE, "lost+found") and name[0] != "." for name in storage.names()):
        raise EtiError(f"{storage} holds other files, and is not a warehouse. Name a new or empty folder.")
    return Manifest()
