"""Keeps an index of the warehouse's latest commit, and serves the one before while it builds the next."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import duckdb
from filelock import FileLock, Timeout

from eti_core.errors import EtiError
from etl.console.progress import note
from etl.console.visible import visible
from etl.errors import TryLater, one_line, storage_errors
from etl.files.storage import Storage
from etl.pages.overview import Overview
from etl.site.index import Index
from etl.site.indexing import build_index
from etl.site.problems import Broken, NotReady
from etl.sql.session import open_session
from etl.warehouse.snapshot import Warehouse

SECONDS_BETWEEN_LOOKS = {"disk": 3, "s3": 30}
RECIPE = ("site/indexing.py", "sql/views.py", "pages/overview.py", "../eti_core/vocabulary/keys.py")
"""An index that other code built is of no use."""
INDEXING = "The warehouse is being indexed. That takes seconds for a PubMed search, and longer for more."


class Keeper:
    def __init__(self, storage: Storage, cache: Path) -> None:
        if storage.is_local and cache.resolve().is_relative_to(Path(storage.root).resolve()):
            raise EtiError(f"The index cannot be kept in the warehouse. Name another folder than {cache}.")
        self.storage = storage
        self.folder = cache / _digest(str(storage).encode())
        self.delay: str | None = INDEXING
        """Why the index is not that of the latest commit."""
        self._recipe = _digest(b"".join(files("etl").joinpath(name).read_bytes() for name in RECIPE))
        self._warehouse: Warehouse | None = None
        self._index: Index | None = None
        self._building: duckdb.DuckDBPyConnection | None = None
        self._failed: dict[Path, str] = {}
        self._stopping = Event()
        try:
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._spill = TemporaryDirectory(prefix="spilled-", dir=self.folder)
        except OSError as error:
            raise EtiError(f"Cannot keep an index in {cache}: {error.strerror}. Give --index DIR.") from error

    @property
    def index(self) -> Index:
        if self._index is None:
            raise (Broken if self.delay in self._failed.values() else NotReady)(self.delay or INDEXING)
        return self._index

    @property
    def overview(self) -> Overview | None:
        return self._index.overview if self._index else None

    def warehouse(self) -> Warehouse:
        """As of its latest commit, which the index may not have reached."""
        self._warehouse = self._warehouse.latest() if self._warehouse else Warehouse.open(self.storage)
        return self._warehouse

    def update(self) -> None:
        """Catch up with the warehouse, or else note why that is not possible."""
        try:
            with storage_errors():
                self._update(self.warehouse())
        except (EtiError, duckdb.Error) as error:
            if not self._stopping.is_set() and self.delay != (reason := one_line(error)):
                self.delay = reason
                note(visible(reason))

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Go on updating in the background."""

        def watch() -> None:
            self.update()
            while not self._stopping.wait(SECONDS_BETWEEN_LOOKS["disk" if self.storage.is_local else "s3"]):
                self.update()

        watcher = Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            self._stopping.set()
            while watcher.is_alive():
                with suppress(duckdb.Error):
                    if building := self._building:
                        building.interrupt()
                watcher.join(0.05)
            self._spill.cleanup()

    def _update(self, warehouse: Warehouse) -> None:
        paths = [
            self.folder / f"{self._recipe}-{_digest(c.encode())}.duckdb" for c in warehouse.manifest.commits
        ]
        if self._index is None and (earlier := next(filter(Path.exists, reversed(paths)), None)):
            self._open(earlier)
        if self._index is None or self._index.path != paths[-1]:
            if paths[-1] in self._failed:  # To try again every few seconds would only keep the machine busy.
                raise EtiError(self._failed[paths[-1]])
            self.delay = INDEXING
            self._build(warehouse, paths[-1])
            self._open(paths[-1])
        self.delay = None

    def _open(self, path: Path) -> None:
        """The one before closes when its last visitor has been answered."""
        try:
            self._index = Index(path, Path(self._spill.name, path.stem))
        except duckdb.Error:
            path.unlink()  # It is damaged, and is built again.
            raise

    def _build(self, warehouse: Warehouse, path: Path) -> None:
        try:
            with FileLock(self.folder / "lock", blocking=False):
                if not path.exists():
                    self._write(warehouse, path)
        except Timeout as error:
            raise TryLater("Another `eti serve` is indexing this warehouse.") from error
        except TryLater:
            raise
        except (EtiError, OSError) as error:
            self._failed[path] = (
                f"Cannot index the warehouse: {one_line(error).rstrip('.')}. Check it with `eti verify`, and "
                f"that {self.folder} has room. Then start `eti serve` again."
            )
            raise EtiError(self._failed[path]) from error

    def _write(self, warehouse: Warehouse, path: Path) -> None:
        note(f"Indexing {self.storage} into {self.folder}.")
        drafts = self.folder / "drafts"
        shutil.rmtree(drafts, ignore_errors=True)
        drafts.mkdir()
        try:
            with open_session(warehouse) as session:
                self._building = session.connection
                session.read(partial(build_index, warehouse, session, drafts / path.name))
            for old in self.folder.glob("*.duckdb"):
                old.unlink()
            (drafts / path.name).rename(path)
        finally:
            self._building = None
            shutil.rmtree(drafts, ignore_errors=True)
        note("The index is ready.")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
