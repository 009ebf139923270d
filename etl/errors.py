"""Failures of the surroundings, as errors that a user can read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import EX_TEMPFAIL

from botocore.exceptions import BotoCoreError, ClientError, HTTPClientError
from botocore.exceptions import ConnectionError as NoConnection

from eti_core.errors import EtiError

S3_IS_DOWN = re.compile(r"AWS Error (NETWORK_CONNECTION|SERVICE_UNAVAILABLE|SLOW_DOWN|INTERNAL_FAILURE)")
"""pyarrow tells one failure of S3 from another only in words."""
MUST_BE_SHARED = "On a cluster, the warehouse must be on S3 or on a file system that all machines share."


class TryLater(EtiError):
    """A problem that may pass by itself, such as a server that is down or a warehouse that is in use."""

    exit_code = EX_TEMPFAIL


def one_line(error: object) -> str:
    return " ".join(str(error).split())


def java_cause(trace: str) -> str:
    """The message of the first exception in a Java stack trace."""
    cause = re.search(r"(?:Exception|Error): (.*)", trace)
    return (cause[1] if cause else one_line(trace))[:300]


def storage_failure(what: str, error: Exception) -> EtiError:
    """An S3 server that cannot be reached, or is overloaded, is for later."""
    if isinstance(error, ClientError):
        may_pass = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0) >= 500
    else:
        may_pass = isinstance(error, NoConnection | HTTPClientError) or bool(S3_IS_DOWN.search(str(error)))
    return (TryLater if may_pass else EtiError)(f"{what}: {one_line(error)}")


@contextmanager
def storage_errors() -> Iterator[None]:
    """Report a full disk, a missing permission or a failing S3 without a trace."""
    try:
        yield
    except (OSError, BotoCoreError, ClientError) as error:
        raise storage_failure("Storage failed", error) from error
