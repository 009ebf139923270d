"""Failures of the surroundings, as errors that a user can read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import EX_TEMPFAIL

from botocore.exceptions import BotoCoreError, ClientError

from eti_core.errors import EtiError


class TryLater(EtiError):
    """A problem that may pass by itself, such as a server that is down or a warehouse that is in use."""

    exit_code = EX_TEMPFAIL


def one_line(error: object) -> str:
    return " ".join(str(error).split())


def java_cause(trace: str) -> str:
    """The message of the first exception in a Java stack trace."""
    cause = re.search(r"(?:Exception|Error): (.*)", trace)
    return (cause[1] if cause else one_line(trace))[:300]


@contextmanager
def storage_errors() -> Iterator[None]:
    """Report a full disk, a missing permission or a failing S3 without a trace."""
    try:
        yield
    except (OSError, BotoCoreError, ClientError) as error:
        raise EtiError(f"Storage failed: {one_line(error)}") from error
