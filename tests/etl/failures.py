"""Making a run die at any one of its writes, and damaging what it has written."""

from contextlib import contextmanager
from itertools import count

import pytest

from eti_core.errors import EtiError
from etl.files.storage import Storage, in_threads
from tests.etl.builders import Site

WRITES = ("create", "move", "delete", "discard")


class Killed(BaseException):
    pass


@contextmanager
def failing_from(number, error):
    """From this write on, none succeeds. A file that is being created is left with rubbish in it."""
    writes, failed = count(), []

    def fallible(name):
        real = getattr(Storage, name)

        def write(storage, path, *more):
            if (this := next(writes)) < number:
                return real(storage, path, *more)
            if name == "create" and this == number:
                with real(storage, path) as file:
                    file.write(b"PAR1")
            failed.append(f"{name} {path}")
            raise error

        return write

    with pytest.MonkeyPatch.context() as patch:
        for name in WRITES:
            patch.setattr(Storage, name, fallible(name))
        try:
            yield failed
        except (Killed, EtiError):
            if not failed:
                raise


def clone(site, location):
    other = Site(location, site.bundle)
    in_threads(lambda path: site.storage.copy(path, other.storage, path), site.storage.files())
    return other


def flipped(content, bit):
    changed = bytearray(content)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)
