"""Running a stage's tasks on Spark."""

import pickle
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING

import pyarrow as pa

from eti_core.errors import EtiError
from etl.errors import MUST_BE_SHARED, TryLater, java_cause, one_line, storage_errors
from etl.interrupts import until_interrupted
from etl.progress import progress_bar
from etl.tasks import R, T

if TYPE_CHECKING:
    from pyspark import Accumulator, SparkContext
    from pyspark.sql import SparkSession

USER_ERROR, PASSING_ERROR = "ETI task failed: ", "ETI task failed for now: "


class SparkCluster:
    """Starts Spark on first use, so that a run with nothing to do never does."""

    def __init__(self, settings: Mapping[str, str] | None = None) -> None:
        self._settings = settings

    @cached_property
    def spark(self) -> "SparkSession":
        from etl.spark import spark_session

        return spark_session(self._settings)

    @property
    def cores(self) -> int:
        from etl.spark import task_slots

        return task_slots(self.spark)

    def stop(self) -> None:
        if "spark" in vars(self):
            self.spark.stop()

    def run(self, label: str, function: Callable[[T], R], tasks: Sequence[T]) -> list[R]:
        """Spark keeps the result of one attempt at each task, and only that attempt's files are ever used."""
        context = self.spark.sparkContext
        done = context.accumulator(0)
        numbers = self.spark.range(len(tasks), numPartitions=len(tasks))
        results = numbers.mapInArrow(partial(_run_tasks, function, tasks, done), "result binary")
        with progress_bar(label, len(tasks), lambda: done.value), job_errors():
            return [pickle.loads(row.result) for row in await_job(context, label, results.collect)]


def await_job(context: "SparkContext", label: str, action: Callable[[], R]) -> R:
    """Ctrl-C in the middle of a call to Java breaks the connection, so another thread makes the call."""

    def labelled() -> R:
        context.setJobDescription(label)  # It holds for one thread.
        return action()

    return until_interrupted(labelled, context.cancelAllJobs)


def _run_tasks(
    function: Callable[[T], object],
    tasks: Sequence[T],
    done: "Accumulator[int]",
    batches: Iterator[pa.RecordBatch],
) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for number in batch["id"].to_pylist():
            with task_errors():
                result = function(tasks[number])
            pa.default_memory_pool().release_unused()  # The next task may need it for Python or NumPy.
            done.add(1)
            yield pa.record_batch({"result": [pickle.dumps(result)]})


@contextmanager
def task_errors() -> Iterator[None]:
    """On an executor, mark what the user can put right, for `job_errors` to find."""
    try:
        with storage_errors():
            yield
    except EtiError as error:
        # Spark must see a failure to retry the task, and hands the driver nothing but text.
        mark = PASSING_ERROR if isinstance(error, TryLater) else USER_ERROR
        hint = f". {MUST_BE_SHARED}" if isinstance(error.__cause__, FileNotFoundError) else ""
        raise RuntimeError(mark + one_line(error) + hint) from None


@contextmanager
def job_errors() -> Iterator[None]:
    """On the driver, report a failed job in one line."""
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (PySparkException, Py4JError) as error:
        if found := re.search(f"RuntimeError: {PASSING_ERROR}(.*)", str(error)):
            raise TryLater(found[1]) from error
        if message := _explain(str(error)):
            raise EtiError(message) from error
        raise


def _explain(failure: str) -> str | None:
    """One line for a failed job, unless it is a fault of ours, whose trace is then needed."""
    if found := re.search(f"RuntimeError: {USER_ERROR}(.*)", failure):
        return found[1]
    if found := re.search(r"ModuleNotFoundError: (.*)", failure):
        return f"The executors' Python lacks ETI or something that it needs: {found[1]}."
    if "PYTHON_VERSION_MISMATCH" in failure:
        return "The executors have another version of Python than the driver. Set PYSPARK_PYTHON."
    return None if "Traceback (most recent call last)" in failure else f"Spark failed: {java_cause(failure)}"
