"""One way to files on disk and on S3, for the driver and the executors alike."""

import os
import posixpath
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pyarrow as pa
from pyarrow import fs

from eti_core.errors import EtiError
from etl.files.s3_filesystem import s3_filesystem

THREADS = 16

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Storage:
    """A folder or an S3 prefix. Its methods take paths within it, and it can be sent to executors."""

    filesystem: fs.FileSystem
    root: str

    @classmethod
    def at(cls, location: str | Path) -> "Storage":
        """Open a path, a `file://` URL or an `s3://` URL, which need not exist yet."""
        scheme, is_url, rest = str(location).partition("://")
        if not is_url:
            try:
                return cls(fs.LocalFileSystem(), os.path.normpath(Path(location).expanduser().absolute()))
            except RuntimeError as error:
                raise EtiError(f"Cannot find the home folder that {location} starts with.") from error
        if scheme == "file":
            try:
                return cls.at(url2pathname(urlsplit(str(location)).path))
            except ValueError as error:
                raise EtiError(f"Cannot read {location}. It should look like file:///PATH.") from error
        if scheme == "s3":
            return cls(s3_filesystem(bucket=rest.partition("/")[0]), rest.rstrip("/"))
        raise EtiError(f"Cannot use {scheme}:// here. Give a path, or a URL with s3:// or file://.")

    def __str__(self) -> str:
        return self.root if self.is_local else f"s3://{self.root}"

    def __truediv__(self, name: str) -> "Storage":
        return replace(self, root=self.path(name))

    @property
    def parent(self) -> "Storage":
        return replace(self, root=self.root.rpartition("/")[0])

    @property
    def name(self) -> str:
        return self.root.rpartition("/")[2]

    @property
    def is_local(self) -> bool:
        return isinstance(self.filesystem, fs.LocalFileSystem)

    def path(self, name: str) -> str:
        """The name as `filesystem` knows it."""
        return f"{self.root}/{name}" if name else self.root

    def size(self, name: str) -> int | None:
        """A file's length in bytes, or None if there is no such file."""
        info = self.filesystem.get_file_info(self.path(name))
        return info.size if info.is_file else None

    def is_folder(self, name: str = "") -> bool:
        return self.filesystem.get_file_info(self.path(name)).type == fs.FileType.Directory

    def names(self, folder: str = "") -> list[str]:
        """What a folder holds, if it exists."""
        selector = fs.FileSelector(self.path(folder), allow_not_found=True)
        return sorted(info.base_name for info in self.filesystem.get_file_info(selector))

    def files(self) -> list[str]:
        """The paths of all files within it, at any depth."""
        selector = fs.FileSelector(self.root, allow_not_found=True, recursive=True)
        found = self.filesystem.get_file_info(selector)
        return sorted(info.path.removeprefix(f"{self.root}/") for info in found if info.is_file)

    def sizes(self, paths: Iterable[str]) -> dict[str, int]:
        """By path, of every file in those paths' folders. On S3 it takes a request a folder."""

        def listed(folder: str) -> list[tuple[str, int]]:
            found = self.filesystem.get_file_info(fs.FileSelector(self.path(folder), allow_not_found=True))
            return [(f"{folder}/{info.base_name}", info.size) for info in found if info.is_file]

        return dict(chain.from_iterable(in_threads(listed, sorted(set(map(posixpath.dirname, paths))))))

    def open(self, name: str) -> pa.NativeFile:
        return self.filesystem.open_input_file(self.path(name))

    def read(self, name: str) -> bytes | None:
        try:
            with self.open(name) as file:
                return file.read()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def create(self, name: str) -> pa.NativeFile:
        """Open a file for writing. A failure leaves it short, so write under staging and then `move`."""
        self._make_parent(name)
        return self.filesystem.open_output_stream(self.path(name), compression=None)

    def write(self, name: str, content: bytes) -> None:
        with self.create(name) as file:
            file.write(content)

    def copy(self, name: str, storage: "Storage", target: str) -> None:
        with self.open(name) as original, storage.create(target) as copy:
            shutil.copyfileobj(original, copy, 4 << 20)

    def move(self, source: str, target: str) -> None:
        """Replace `target` in one step: a reader sees the old file or the new one."""
        self._make_parent(target)
        self.filesystem.move(self.path(source), self.path(target))

    def delete(self, name: str) -> None:
        if self.size(name) is not None:
            self.filesystem.delete_file(self.path(name))

    def discard(self, folder: str) -> None:
        """Remove a folder of leftovers, as far as possible: a dead run's tasks may still be writing there."""
        if self.is_local:
            shutil.rmtree(self.path(folder), ignore_errors=True)
        else:
            self.filesystem.delete_dir_contents(self.path(folder), missing_dir_ok=True)

    def sync(self, name: str) -> None:
        """Make a file, or a folder's list of files, outlast a power cut. On S3 it already does."""
        if self.is_local:
            descriptor = os.open(self.path(name), os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def _make_parent(self, name: str) -> None:
        if self.is_local:
            Path(self.path(name)).parent.mkdir(parents=True, exist_ok=True)


def in_threads(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """For work that waits on a disk or on S3."""
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(function, items))
