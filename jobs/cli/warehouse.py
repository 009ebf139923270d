"""Commands that fill a warehouse from files."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import typer

from jobs.cli import export, nightly, queries, upgrade, verify
from jobs.cli.options import Models
from jobs.cli.warehouse_options import BlockSize, Out, Reissued, WarehouseArgument, chosen_bundle

app = typer.Typer()

INPUTS_HELP = (
    "PubMed XML, PubMed's text export (.nbib, .txt), JSON Lines, CSV, TSV or Parquet, gzipped or not: "
    "files, folders or globs, on disk or S3. They apply in order."
)


@app.command()
def run(
    out: Out,
    inputs: Annotated[list[str] | None, typer.Argument(metavar="[INPUT]...", help=INPUTS_HELP)] = None,
    models: Models = None,
    block_size: BlockSize = None,
    reissued: Reissued = None,
) -> None:
    """Ingest, parse and extract. With no input, finish what is waiting, or start with an invented sample."""
    _update("run", out, inputs or [], ("parse", "extract"), models, block_size, reissued or ())


@app.command()
def ingest(
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help=INPUTS_HELP)],
    out: Out,
    block_size: BlockSize = None,
    reissued: Reissued = None,
) -> None:
    """Read citations into the documents table."""
    _update("ingest", out, inputs, (), None, block_size, reissued or ())


@app.command()
def parse(warehouse: WarehouseArgument, models: Models = None) -> None:
    """Find the sentences and entities of the documents that lack them."""
    _update("parse", warehouse, [], ("parse",), models)


@app.command()
def extract(warehouse: WarehouseArgument, models: Models = None) -> None:
    """Find triggers, events, relations, connectives and links in the stored parses that lack them."""
    _update("extract", warehouse, [], ("extract",), models)


@app.command()
def copy(warehouse: WarehouseArgument, out: Out, block_size: BlockSize = None) -> None:
    """Copy a warehouse into new blocks, of 10,000 PMIDs by default, without parsing again."""
    from etl.files.storage import Storage
    from etl.spark.cluster import SparkCluster
    from etl.stages.copy import copy
    from etl.warehouse.block_sizes import STANDARD
    from etl.warehouse.snapshot import Warehouse
    from jobs.cli.reports import print_summary

    source, target = Warehouse.open(warehouse), Storage.at(out)
    print_summary(copy(SparkCluster(), source, target, block_size or STANDARD))


def _update(
    command: str,
    location: str,
    inputs: list[str],
    stages: Collection[str],
    models: Path | None,
    block_size: int | None = None,
    reissued: Collection[str] = (),
) -> None:
    from etl.console.progress import note
    from etl.feed.originals import Originals
    from etl.feed.reissue import apply_reissued
    from etl.files.storage import Storage
    from etl.readers.inputs import SAMPLE, find_inputs
    from etl.spark.cluster import SparkCluster
    from etl.stages.pipeline import Pipeline, Settings
    from etl.warehouse.run import start_run
    from jobs.cli.reports import print_summary

    sources = find_inputs(inputs)
    bundle = chosen_bundle(models)
    settings = Settings(stages, bundle, block_size)
    with start_run(Storage.at(location), command, create=command in ("run", "ingest")) as run:
        if command == "run" and not inputs:
            if any(applied.name != SAMPLE.name for applied in run.manifest.inputs):
                note("No input was given, so this only finishes what is waiting in the warehouse.")
            else:
                note("No input was given, so this is the built-in sample. Its abstracts are invented.")
                sources = find_inputs([SAMPLE])
        pipeline = Pipeline(run, SparkCluster(), settings)
        apply_reissued(pipeline, sources, reissued, Originals(sources))
        pipeline.update(sources)
    print_summary(run)


app.command()(upgrade.upgrade)
app.command()(verify.verify)
app.add_typer(nightly.app)
app.add_typer(queries.app)
app.command()(export.export)
