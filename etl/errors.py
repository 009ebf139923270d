"""Failures of the surroundings, as errors that a user can read."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from botocore.exceptions import BotoCoreError, ClientError, HTTPClientError, IncompleteReadError, SSLError
from botocore.exceptions import ConnectionError as NoConnection
from urllib3.exceptions import HTTPError

from eti_core.errors import EtiError

PASSING_CODES = (
    "InternalError",
    "NoSuchUpload",
    "RequestTimeout",
    "ServiceUnavailable",
    "SlowDown",
    "Throttling",
)
"""Of S3, and of STS while it renews a role."""
MORE_MEMORY = "Repeat the command. If it happens again, free some memory or use fewer cores."
MUST_BE_SHARED = "On a cluster, the warehouse must be on S3 or on a file system that all machines share."


class TryLater(EtiError):
    """A problem that may pass by itself, such as a server that is down or a warehouse that is in use."""

    exit_code = os.EX_TEMPFAIL


class S3Error(OSError):
    """A request that failed. Its `errno` tells it from damage, which pyarrow reports without one."""

    def __init__(self, message: str, may_pass: bool = False) -> None:
        super().__init__(message)
        self.errno = errno.EIO
        self.exit_code = os.EX_TEMPFAIL if may_pass else 1


def one_line(error: object) -> str:
    return " ".join(str(error).split())


def why_unwritable(error: OSError) -> str:
    # A file that stands where a folder should be is reported as one that exists.
    number = errno.ENOTDIR if isinstance(error, FileExistsError) else error.errno
    return os.strerror(number) if number and not isinstance(error, S3Error) else one_line(error)


def java_cause(trace: str) -> str:
    """The message of the first exception in a Java stack trace."""
    cause = re.search(r"(?:Exception|Error): (.*)", trace)
    return (cause[1] if cause else one_line(trace))[:300]


def s3_code(error: Exception) -> str | None:
    """Such as NoSuchKey. An answer without a body has only its HTTP status."""
    return error.response.get("Error", {}).get("Code") if isinstance(error, ClientError) else None


def may_pass(error: Exception) -> bool:
    """An S3 server that cannot be reached, or is overloaded, is for later. One that is not trusted is not."""
    if isinstance(error, S3Error):
        return error.exit_code == os.EX_TEMPFAIL
    if isinstance(error, ClientError):
        status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
        return status >= 500 or status in (408, 429) or s3_code(error) in PASSING_CODES
    if isinstance(error, SSLError):
        return "EOF" in str(error)  # The connection was cut.
    return isinstance(error, NoConnection | HTTPClientError | IncompleteReadError | HTTPError)


def storage_failure(what: str, error: Exception) -> EtiError:
    return (TryLater if may_pass(error) else EtiError)(f"{what}: {one_line(error)}")


@contextmanager
def storage_errors() -> Iterator[None]:
    """Report a full disk, a missing permission or a failing S3 without a trace."""
    try:
        yield
    except (OSError, BotoCoreError, ClientError) as error:
        raise storage_failure("Storage failed", error) from error
