"""Spark's Java process may be killed at any moment. That is noticed here, and kept from printing traces."""

import logging
import socketserver
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from py4j.protocol import Py4JError
from pyspark import SparkContext

from etl.errors import MORE_MEMORY, TryLater

ENDED = f"Spark's Java process has ended, most likely killed for lack of memory. {MORE_MEMORY}"


@contextmanager
def jvm_errors() -> Iterator[None]:
    """A call to a JVM that has gone fails in many ways, so the JVM is asked rather than the error read."""
    try:
        yield
    except Exception as error:
        if _has_ended():
            raise TryLater(ENDED) from error
        raise


def quieten_py4j() -> None:
    """It logs a trace when it loses the JVM, before it raises."""
    logging.getLogger().addFilter(_is_not_py4js)  # It writes to the root logger too.
    logging.getLogger("py4j").setLevel(logging.CRITICAL)


def quieten_accumulators(context: SparkContext) -> None:
    """Their server prints a trace when the JVM hangs up. They only feed progress bars."""
    server = getattr(context, "_accumulatorServer", None)
    if isinstance(server, socketserver.BaseServer):
        server.handle_error = lambda *_: None  # type: ignore[method-assign, assignment]


def stop(context: SparkContext) -> None:
    with suppress(Py4JError, OSError), warnings.catch_warnings(action="ignore"):
        context.stop()


def _has_ended() -> bool:
    """One that was asked to end, rather than killed, first stops its context."""
    try:
        if context := SparkContext._active_spark_context:
            return context._jsc.sc().isStopped()
        if SparkContext._jvm:
            SparkContext._jvm.System.nanoTime()
    except (Py4JError, OSError):
        return True
    return False


def _is_not_py4js(record: logging.LogRecord) -> bool:
    return Path(record.pathname).parent.name != "py4j"
