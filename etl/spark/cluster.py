"""Running a stage's tasks on Spark."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from etl.console.progress import progress_bar
from etl.spark.jobs import await_job, job_errors, task_errors
from etl.spark.tasks import R, T
from etl.spark.workers import collect_new_garbage

if TYPE_CHECKING:
    from pyspark import Accumulator, SparkContext


class SparkCluster:
    """Starts Spark on first use, so that a run with nothing to do never does."""

    def __init__(self, settings: Mapping[str, str] | None = None) -> None:
        self._settings = settings

    @cached_property
    def context(self) -> "SparkContext":
        from etl.spark.session import spark_context

        return spark_context(self._settings)

    @property
    def cores(self) -> int:
        from etl.spark.session import task_slots

        with job_errors():
            return task_slots(self.context)

    def stop(self) -> None:
        if "context" in vars(self):
            from etl.spark.jvm import stop

            stop(self.context)

    @job_errors()
    def run(self, label: str, function: Callable[[T], R], tasks: Sequence[T]) -> list[R]:
        """Spark keeps the result of one attempt at each task, and only that attempt's files are ever used."""
        if not tasks:
            return []
        done = self.context.accumulator(0)
        results = self.context.parallelize(list(tasks), len(tasks)).map(partial(_run_task, function, done))
        with progress_bar(label, len(tasks), lambda: done.value):
            return await_job(self.context, label, results.collect)


def _run_task(function: Callable[[T], R], done: "Accumulator[int]", task: T) -> R:
    with task_errors():
        result = function(task)
    collect_new_garbage()
    done.add(1)
    return result
