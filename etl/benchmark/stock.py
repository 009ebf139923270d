"""The baseline: what stock spaCy pipelines need only to parse, side by side, with a core each."""

import multiprocessing
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import distributions
from pathlib import Path
from threading import Barrier, BrokenBarrierError

from threadpoolctl import threadpool_limits

from eti_core.errors import EtiError
from etl.benchmark.meter import Spent
from etl.errors import one_line
from etl.torchless import without_torch

ABSTRACTS = 400
WARM_UP = 32
BATCH_SIZES = (16, 64)

Timing = tuple[int, Spent]
"""A batch size, and one pipeline's pass over the texts at that size."""

_start: Barrier
"""In a pipeline's process, where it waits for the others before each pass."""


def check_installed(model: str) -> None:
    """Without loading it, which would count towards the driver's memory."""
    if not (model and (Path(model, "config.cfg").is_file() or any(distributions(name=model)))):
        raise EtiError(
            f"{model} is neither an installed spaCy pipeline nor the folder of one. For the usual baseline, "
            "run: python -m spacy download en_core_web_sm"
        )


def time_pipelines(model: str, texts: Sequence[str], pipelines: int) -> list[Timing]:
    """Each is a new process, as a user's script would be, and parses all the texts at each batch size."""
    spawn = multiprocessing.get_context("spawn")
    try:
        with ProcessPoolExecutor(pipelines, spawn, _join, (spawn.Barrier(pipelines),)) as pool:
            passes = pool.map(_time_pipeline, [model] * pipelines, [texts] * pipelines)
            return [timing for timings in passes for timing in timings]
    except Exception as error:  # The pipeline's own code may raise anything.
        raise EtiError(f"spaCy cannot run {model}: {one_line(error):.300}") from error


def at_best_size(timings: Sequence[Timing]) -> Spent:
    """The sum of the passes at that size. Later sizes have the benefit of caches that know the texts."""
    totals = (sum((spent for size, spent in timings if size == best), Spent()) for best in BATCH_SIZES)
    return min(totals, key=lambda total: total.cpu_seconds)


def _join(start: Barrier) -> None:
    global _start
    _start = start


def _time_pipeline(model: str, texts: Sequence[str]) -> list[Timing]:
    def timed(batch_size: int) -> Timing:
        _start.wait()
        started, cpu_seconds = time.monotonic(), time.process_time()
        for _ in nlp.pipe(texts, batch_size=batch_size):
            pass
        return batch_size, Spent(time.monotonic() - started, time.process_time() - cpu_seconds)

    try:
        with without_torch():
            import spacy
        nlp = spacy.load(model)
        with threadpool_limits(1):
            list(nlp.pipe(texts[:WARM_UP]))
            return list(map(timed, BATCH_SIZES))
    except BrokenBarrierError:
        return []  # Another has failed, and says why.
    except BaseException:
        _start.abort()
        raise
