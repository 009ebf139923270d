"""Making a run die at any one of its writes, and damaging what it has written."""

import errno
from contextlib import contextmanager
from itertools import count
from math import inf
from uuid import uuid4

import pytest

from eti_core.errors import EtiError
from etl.files.storage import Storage, in_threads
from etl.warehouse import layout
from tests.etl.builders import Site

WRITES = ("create", "move", "delete", "discard")


class Killed(BaseException):
    pass


@contextmanager
def failing_from(number, error):
    """From this write on, none succeeds. A file that is being created is left with rubbish in it.

    Gives the writes that were tried, as their kinds and their targets.
    """
    numbers, tried = count(), []

    def fallible(name):
        real = getattr(Storage, name)

        def write(storage, *paths):
            tried.append((name, paths[-1]))
            if (this := next(numbers)) < number:
                return real(storage, *paths)
            if name == "create" and this == number:
                with real(storage, *paths) as file:
                    file.write(b"PAR1")
            raise error

        return write

    with pytest.MonkeyPatch.context() as patch:
        for name in WRITES:
            patch.setattr(Storage, name, fallible(name))
        try:
            yield tried
        except (Killed, EtiError):
            if len(tried) <= number:
                raise


def crashes(site, new_location, work, stride=1):
    """Clones of `site` in which `work` died, by turns killed and out of space, and the write that it died at.

    On disk that is each write. S3 is slow, and gets the same writes, so there it is one in each phase.
    """
    rehearsal = clone(site, new_location())
    with failing_from(inf, None) as writes:
        work(rehearsal)
    begun, ended = writes.index(("move", layout.JOURNAL)), writes.index(("delete", layout.JOURNAL))
    phases = begun // 2, begun, (begun + ended) // 2, ended, ended + 1
    for turn, number in enumerate(range(0, len(writes), stride) if rehearsal.storage.is_local else phases):
        crashed = clone(site, new_location())
        with failing_from(number, OSError(errno.ENOSPC, "No space left") if turn % 2 else Killed()) as tried:
            work(crashed)
        yield crashed, tried[number]


def folders_in(parent):
    """Makes a new, empty place on disk."""
    return lambda: parent / uuid4().hex


def clone(site, location):
    other = Site(location, site.bundle)
    in_threads(lambda path: site.storage.copy(path, other.storage, path), site.storage.files())
    return other


def flipped(content, bit):
    changed = bytearray(content)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)
