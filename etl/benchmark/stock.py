"""The baseline: what a stock spaCy pipeline needs only to parse."""

import time
from collections.abc import Sequence
from importlib.metadata import distributions
from pathlib import Path

from threadpoolctl import threadpool_limits

from eti_core.errors import EtiError
from etl.errors import one_line

ABSTRACTS = 400
WARM_UP = 32
BATCH_SIZES = (16, 64)


def check_installed(model: str) -> None:
    """Without loading it, which would count towards the driver's memory."""
    if not (model and (Path(model, "config.cfg").is_file() or any(distributions(name=model)))):
        raise EtiError(
            f"{model} is neither an installed spaCy pipeline nor the folder of one. For the usual baseline, "
            "run: python -m spacy download en_core_web_sm"
        )


def cpu_seconds(model: str, texts: Sequence[str]) -> float:
    """On one core, at the best batch size. The later sizes have the benefit of caches that know the texts."""
    import spacy

    def timed(batch_size: int) -> float:
        started = time.process_time()
        for _ in nlp.pipe(texts, batch_size=batch_size):
            pass
        return time.process_time() - started

    try:
        nlp = spacy.load(model)
        with threadpool_limits(1):
            list(nlp.pipe(texts[:WARM_UP]))
            return min(map(timed, BATCH_SIZES))
    except Exception as error:  # The pipeline's own code may raise anything.
        raise EtiError(f"spaCy cannot run {model}: {one_line(error):.300}") from error
