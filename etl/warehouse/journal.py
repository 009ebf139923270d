"""The commit: a list of staged files, written first and then carried out, if need be by the next run."""

import posixpath
from collections.abc import Iterable, Mapping

from pydantic import BaseModel

from eti_core.errors import EtiError
from etl.errors import MUST_BE_SHARED
from etl.files.seals import Damaged
from etl.files.storage import Storage, in_threads
from etl.warehouse import layout
from etl.warehouse.lock import Check
from etl.warehouse.manifest import InnerPath, Stored, load


class Step(BaseModel):
    target: InnerPath
    staged: InnerPath | None
    """None removes the target."""
    size: int | None


class Journal(Stored):
    steps: list[Step]


def prepare(storage: Storage, staged: Mapping[str, str | None]) -> Journal:
    """Make sure that the staged files are there to stay."""

    sources = list(filter(None, staged.values()))
    sizes = storage.sizes(sources)
    if unseen := next((source for source in sources if source not in sizes), None):
        raise EtiError(f"The driver cannot see {storage}/{unseen}, which a task wrote. {MUST_BE_SHARED}")
    in_threads(storage.sync, sources)
    _sync_folders(storage, sources)
    return Journal(
        steps=[Step(target=t, staged=source, size=sizes.get(source or "")) for t, source in staged.items()]
    )


def commit(storage: Storage, journal: Journal, check_lock: Check) -> None:
    check_lock()
    publish(storage, layout.JOURNAL, journal)  # From here on, the commit is sure to happen.
    _carry_out(storage, journal, journal.steps, check_lock)


def recover(storage: Storage, check_lock: Check) -> None:
    """Finish a commit that was interrupted, and clear away work that never reached one."""
    try:
        journal = load(Journal, storage, layout.JOURNAL)
    except Damaged as error:
        raise Damaged(
            f"{error} It lists the steps of an unfinished commit. Remove it, and run `eti verify --repair`."
        ) from error
    if journal:
        _carry_out(storage, journal, _steps_left(storage, journal), check_lock)
    else:
        storage.discard(layout.STAGING)


def publish(storage: Storage, path: str, content: Stored) -> None:
    """Replace one file of the state, whole or not at all."""
    draft = f"{layout.new_staging_folder()}.json"
    storage.write(draft, content.dump())
    storage.sync(draft)
    storage.move(draft, path)
    _sync_folders(storage, [path])


def _steps_left(storage: Storage, journal: Journal) -> list[Step]:
    sizes = storage.sizes(
        path for step in journal.steps if step.staged for path in (step.staged, step.target)
    )
    left = []
    for step in journal.steps:
        if step.staged is None or step.staged in sizes:
            left.append(step)
        elif sizes.get(step.target) != step.size:
            raise EtiError(
                f"Cannot finish an interrupted commit, because {storage}/{step.staged} has been removed. "
                f"Remove {layout.JOURNAL}, and run `eti verify --repair`."
            )
    return left


def _carry_out(storage: Storage, journal: Journal, left: Iterable[Step], check_lock: Check) -> None:
    def promote(step: Step) -> None:
        check_lock()
        if step.staged is None:
            storage.delete(step.target)
        else:
            storage.move(step.staged, step.target)

    in_threads(promote, left)  # Readers should see two revisions for as short a time as can be.
    _sync_folders(storage, (step.target for step in journal.steps))
    check_lock()
    storage.delete(layout.JOURNAL)
    storage.sync(layout.STATE)
    storage.discard(layout.STAGING)


def _sync_folders(storage: Storage, paths: Iterable[str]) -> None:
    folders = {""}
    for path in paths:
        while path := posixpath.dirname(path):
            folders.add(path)
    in_threads(storage.sync, folders)
