"""`eti benchmark`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eti_core.errors import EtiError
from jobs.cli.options import Models
from jobs.cli.warehouse import INPUTS_HELP
from jobs.cli.warehouse_options import chosen_bundle

if TYPE_CHECKING:
    from etl.benchmark.figures import Figures, Speed, Stock

STOCK = "en_core_web_sm"
STOCK_HELP = f"The spaCy pipeline to compare with, in place of {STOCK}; or none."
START_UP = {"spark": "Spark", "workers": "Workers and models"}


def benchmark(
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help=INPUTS_HELP)],
    models: Models = None,
    cores: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The cores to use, if not all.")
    ] = None,
    stock: Annotated[str | None, typer.Option(metavar="NAME_OR_FOLDER", help=STOCK_HELP)] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Measure the pipeline's speed and memory on this machine, beside stock spaCy. Nothing is kept."""
    from tempfile import TemporaryDirectory

    from etl.benchmark.machine import local_cluster
    from etl.benchmark.trial import measure
    from etl.readers.inputs import find_inputs
    from etl.stages.pipeline import Settings

    sources, settings = find_inputs(inputs), Settings(bundle=chosen_bundle(models))
    baseline = _baseline(stock)
    with TemporaryDirectory(prefix="eti-benchmark-") as folder, local_cluster(cores) as cluster:
        figures = measure(cluster, sources, settings, Path(folder), baseline)
    print(figures.model_dump_json(indent=2) if as_json else "\n".join(report(figures)))


def _baseline(stock: str | None) -> str | None:
    """A model that was asked for must be there. Without the default, the rest is still worth measuring."""
    from etl.benchmark.stock import check_installed
    from etl.console.progress import note

    if stock == "none":
        return None
    try:
        check_installed(STOCK if stock is None else stock)
    except EtiError as error:
        if stock is not None:
            raise
        note(str(error))
        return None
    return stock or STOCK


def report(figures: "Figures") -> list[str]:
    corpus, peaks = figures.input, figures.peak_memory_mb
    projection, stock = figures.projection, figures.stock
    return [
        f"Citations: {corpus.citations:,}, with an abstract: {corpus.abstracts:,}. Cores: {figures.cores}.",
        "",
        _row("", "", "", "Abstracts per", "Abstracts per"),
        _row("", "Seconds", "CPU seconds", "core-second", "CPU second"),
        *(_speed_row(stage.capitalize(), speed) for stage, speed in figures.stages.items()),
        _speed_row("End to end", figures.end_to_end),
        *([_row("Stock spaCy, parsing", "", "", *_rates(stock))] if stock else []),
        "Start-up, apart:",
        *(_row(f"  {START_UP[part]}", s.seconds, s.cpu_seconds) for part, s in figures.start_up.items()),
        "",
        "Core-seconds are seconds times cores, busy or idle. CPU seconds are those of all processes.",
        f"End to end, a core-second does {stock.speedup:.2f} times as many abstracts as a CPU second of "
        f"{stock.model}, which was timed on {stock.abstracts:,} of them, with a pipeline on each core."
        if stock
        else "Stock spaCy was not timed.",
        f"Peak memory in MB: driver {peaks.driver:,}, JVM {peaks.jvm:,}, largest Python worker "
        f"{peaks.largest_worker:,}, all together {peaks.together:,}.",
        "",
        f"Projection, not measured: {projection.citations:,} citations would take "
        f"{projection.core_hours:,.0f} core-hours and {projection.gigabytes:,.0f} GB of Parquet.",
        f"It assumes citations like these ({corpus.abstracts / corpus.citations:.0%} with an abstract, "
        f"{corpus.characters / corpus.citations:,.0f} characters each), cores like these, a local disk,",
        "and cost in proportion to size, which overstates it if the input is small.",
    ]


def _speed_row(name: str, speed: "Speed") -> str:
    return _row(name, speed.seconds, speed.cpu_seconds, *_rates(speed))


def _rates(speed: "Speed | Stock") -> tuple[float, float | str]:
    return speed.abstracts_per_core_second, speed.abstracts_per_cpu_second or ""


def _row(name: str, *cells: float | str) -> str:
    columns = (f"{cell:>15}" if isinstance(cell, str) else f"{cell:>15,.1f}" for cell in cells)
    return f"{name:<22}{''.join(columns)}".rstrip()
