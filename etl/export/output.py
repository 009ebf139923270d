"""Files that appear whole, or not at all."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from eti_core.errors import EtiError
from etl.errors import S3Error, why_unwritable
from etl.files.storage import Storage


@contextmanager
def whole_files(targets: Sequence[Storage]) -> Iterator[list[BinaryIO]]:
    """Each is written under a hidden name, and takes its own once all have been closed without an error."""
    targets = list(map(_checked, targets))
    drafts = [f".eti-{uuid4().hex}.partial" for _ in targets]
    new_folders = [p for p in Path(targets[0].root).parents if targets[0].is_local and not p.exists()]
    try:
        with ExitStack() as files:
            yield [files.enter_context(_create(t, draft)) for t, draft in zip(targets, drafts, strict=True)]
        for target, draft in zip(targets, drafts, strict=True):
            target.parent.move(draft, target.name)
    except BaseException:
        with suppress(OSError):
            for target, draft in zip(targets, drafts, strict=True):
                target.parent.delete(draft)
            for folder in new_folders:
                folder.rmdir()
        raise


def _checked(target: Storage) -> Storage:
    """Moving a file into place would replace a link or a device, and not write to it."""
    path = Path(target.root)
    if target.is_folder() or (target.is_local and path.exists() and not path.is_file()):
        raise EtiError(f"Cannot write '{target}': it is there, and is not a file. Choose another --out.")
    return Storage.at(path.resolve()) if target.is_local else target


def _create(target: Storage, draft: str) -> BinaryIO:
    try:
        return target.parent.create(draft)
    except S3Error:
        raise
    except OSError as error:
        raise EtiError(f"Cannot write '{target}': {why_unwritable(error)}. Choose another --out.") from error
