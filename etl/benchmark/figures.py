"""What a benchmark finds. The fields are the keys of `eti benchmark --json`, and so are public."""

from typing import Self

from pydantic import BaseModel

from etl.benchmark.meter import Peaks, Spent

MEDLINE_CITATIONS = 41_000_000


class Corpus(BaseModel):
    citations: int
    abstracts: int
    """The citations that have one. The others take time too, but add nothing to any rate."""
    characters: int
    stored_bytes: int
    """All tables and the ledger, without the models."""


class Speed(BaseModel):
    seconds: float
    cpu_seconds: float
    """Of the driver, the JVM and the workers."""
    abstracts_per_core_second: float
    """By the clock, times the cores: an idle core counts as it would on a bill."""
    abstracts_per_cpu_second: float | None
    """None for work too short for the system's count of CPU time."""

    @classmethod
    def of(cls, spent: Spent, abstracts: int, cores: int) -> Self:
        return cls(
            seconds=spent.seconds,
            cpu_seconds=spent.cpu_seconds,
            abstracts_per_core_second=abstracts / (spent.seconds * cores),
            abstracts_per_cpu_second=abstracts / spent.cpu_seconds if spent.cpu_seconds > 0 else None,
        )


class Stock(BaseModel):
    model: str
    abstracts: int
    pipelines: int
    """They ran side by side, and each parsed all the `abstracts`."""
    abstracts_per_core_second: float
    abstracts_per_cpu_second: float
    speedup: float
    """Ours by the clock, over stock spaCy's by CPU time."""

    @classmethod
    def of(cls, model: str, abstracts: int, pipelines: int, spent: Spent, ours: Speed) -> Self:
        """`spent` is the sum over the pipelines."""
        rate = abstracts * pipelines / spent.cpu_seconds
        return cls(
            model=model,
            abstracts=abstracts,
            pipelines=pipelines,
            abstracts_per_core_second=abstracts * pipelines / spent.seconds,
            abstracts_per_cpu_second=rate,
            speedup=ours.abstracts_per_core_second / rate,
        )


class Projection(BaseModel):
    """Not measured: the cost of Medline, were it the input many times over."""

    citations: int
    core_hours: float
    gigabytes: float

    @classmethod
    def of(cls, corpus: Corpus, core_seconds: float) -> Self:
        scale = MEDLINE_CITATIONS / corpus.citations
        return cls(
            citations=MEDLINE_CITATIONS,
            core_hours=scale * core_seconds / 3600,
            gigabytes=scale * corpus.stored_bytes / 1e9,
        )


class Figures(BaseModel):
    cores: int
    input: Corpus
    start_up: dict[str, Spent]
    stages: dict[str, Speed]
    end_to_end: Speed
    peak_memory_mb: Peaks
    stock: Stock | None = None
    projection: Projection
