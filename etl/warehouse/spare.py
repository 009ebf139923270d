"""The manifest is the one file that nothing else can vouch for, so each commit writes it twice."""

from contextlib import suppress

from etl.files.seals import Damaged, advising, damaged, missing
from etl.files.storage import Storage
from etl.warehouse import layout
from etl.warehouse.manifest import Manifest, load

COPIES = (layout.MANIFEST, layout.SPARE)


def load_manifest(storage: Storage) -> Manifest | None:
    """For a reader, who takes no lock, and so may find the two copies in the middle of a commit."""
    with advising(storage):
        manifest = load(Manifest, storage, layout.MANIFEST)
        if manifest or storage.size(layout.SPARE) is None or storage.size(layout.JOURNAL) is not None:
            return manifest
        if manifest := load(Manifest, storage, layout.MANIFEST):  # The first commit has only just ended.
            return manifest
        raise missing(storage, layout.MANIFEST)


def is_stored(storage: Storage, manifest: Manifest) -> bool:
    """Whether the warehouse's manifest is surely of the same commit. One of format 1 does not say."""
    expected = manifest.first_bytes()
    with suppress(FileNotFoundError, NotADirectoryError), storage.open(layout.MANIFEST) as file:
        return file.read(len(expected)) == expected
    return False


def soundest_manifest(storage: Storage) -> tuple[Manifest | None, dict[str, str]]:
    """The newer of the copies that can be read, and what is wrong with each that differs from it."""
    copies, faults = dict[str, Manifest](), dict[str, str]()
    for path in COPIES:
        try:
            if copy := load(Manifest, storage, path):
                copies[path] = copy
        except Damaged as error:
            faults[path] = str(error)
    if not (best := max(copies.values(), key=lambda copy: copy.revision, default=None)):
        if faults:
            fault = next(iter(faults.values()))
            raise Damaged(f"{fault} There is no sound copy of it. Restore the warehouse from a backup.")
        return None, {}
    for path in COPIES if best.format > 1 else ():
        if path not in copies:
            faults.setdefault(path, str(missing(storage, path)))
        elif copies[path].commits != best.commits:
            faults[path] = str(damaged(storage, path, "it is of an earlier commit than its twin"))
    return best, faults
