"""One measured run of the whole pipeline, into a warehouse that is then thrown away."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from eti_core.errors import EtiError
from eti_core.layers import CATALOGUES, TABLES
from eti_core.tables import DOCUMENTS
from etl.benchmark import stock
from etl.benchmark.figures import Corpus, Figures, Projection, Speed, Stock
from etl.benchmark.meter import Meter
from etl.console.progress import note
from etl.files.storage import Storage
from etl.readers.inputs import SAMPLE, Source, find_inputs
from etl.spark.tasks import Cluster, R, T
from etl.stages.pipeline import Pipeline, Settings
from etl.warehouse import layout
from etl.warehouse.run import start_run
from etl.warehouse.snapshot import Warehouse

HAS_ABSTRACT = pc.utf8_trim_whitespace(pc.field("abstract")) != ""


@dataclass(frozen=True)
class OnEveryCore:
    """Runs each task once for each core, so that every worker does its imports and loads its models."""

    cluster: Cluster

    @property
    def cores(self) -> int:
        return self.cluster.cores

    def run(self, label: str, function: Callable[[T], R], tasks: Sequence[T]) -> list[R]:
        return self.cluster.run("Warming up", function, [*tasks] * self.cores)[: len(tasks)]


def measure(
    cluster: Cluster, sources: Sequence[Source], settings: Settings, folder: Path, stock_model: str | None
) -> Figures:
    """The warehouses are left in `folder`. Without a `stock_model` that runs, there is no baseline."""
    meter = Meter()
    with start_run(Storage.at(folder / "timed"), "benchmark", create=True) as run:
        with meter:
            with meter.watch("spark"):
                cores = cluster.cores
            with meter.watch("workers"):
                _load(folder / "warm-up", OnEveryCore(cluster), settings, find_inputs([SAMPLE]))
                Pipeline(
                    run, cluster, settings
                ).update()  # Copies the bundle in, as is done once in its life.
        start_up = dict(meter.spent)
        meter.spent.clear()

        # A machine's speed drifts, so half of the baseline is timed before our run, and half after it.
        texts = sample(_load(folder / "texts", cluster, Settings(stages=()), sources)) if stock_model else []
        before = _time_stock(stock_model, texts[::2], cores)
        run.watch = meter.watch
        with meter, meter.watch("all"):
            Pipeline(run, cluster, replace(settings, bundle=None)).update(sources)
        after = None if before is None else _time_stock(stock_model, texts[1::2], cores)

    corpus = describe(run.warehouse)
    if not corpus.abstracts:
        raise EtiError("No citation of the input has an abstract, so there is no rate of abstracts to give.")
    speeds = {name: Speed.of(spent, corpus.abstracts, cores) for name, spent in meter.spent.items()}
    whole, baseline = speeds.pop("all"), None
    if stock_model and before is not None and after is not None:
        baseline = Stock.of(stock_model, len(texts), cores, stock.at_best_size(before + after), whole)
    return Figures(
        cores=cores,
        input=corpus,
        start_up=start_up,
        stages=speeds,
        end_to_end=whole,
        peak_memory_mb=meter.peaks,
        stock=baseline,
        projection=Projection.of(corpus, whole.seconds * cores),
    )


def _load(folder: Path, cluster: Cluster, settings: Settings, sources: Sequence[Source]) -> Warehouse:
    with start_run(Storage.at(folder), "benchmark", create=True) as run:
        Pipeline(run, cluster, settings).update(sources)
    return run.warehouse


def describe(warehouse: Warehouse) -> Corpus:
    manifest = warehouse.manifest
    abstracts = characters = 0
    for rows in _texts(warehouse):
        abstracts += len(rows.filter(HAS_ABSTRACT))
        characters += sum(pc.sum(pc.utf8_length(column)).as_py() for column in rows.columns)
    # A catalogue is as large whatever the number of citations, so it must not be scaled up with them.
    files = [path for table in TABLES if table not in CATALOGUES for path in warehouse.files(table)]
    files += map(layout.ledger_file, manifest.blocks)
    return Corpus(
        citations=manifest.rows(DOCUMENTS),
        abstracts=abstracts,
        characters=characters,
        stored_bytes=sum(warehouse.storage.size(path) or 0 for path in files),
    )


def sample(warehouse: Warehouse) -> list[str]:
    """Texts with an abstract, at even steps through all of them."""
    abstracts = describe(warehouse).abstracts
    chosen = {number * abstracts // stock.ABSTRACTS for number in range(stock.ABSTRACTS)}
    rows = (row for rows in _texts(warehouse) for row in rows.filter(HAS_ABSTRACT).to_pylist())
    return [f"{row['title']}\n{row['abstract']}" for number, row in enumerate(rows) if number in chosen]


def _texts(warehouse: Warehouse) -> Iterator[pa.Table]:
    for block in warehouse.blocks(DOCUMENTS):
        yield from warehouse.scan(DOCUMENTS, block, columns=["title", "abstract"])


def _time_stock(model: str | None, texts: Sequence[str], cores: int) -> list[stock.Timing] | None:
    """None if it fails: the other figures are still worth having."""
    if not (model and texts):
        return []
    note(f"Timing {model} on {len(texts):,} abstracts.")
    try:
        return stock.time_pipelines(model, texts, cores)
    except EtiError as error:
        note(str(error))
        return None
