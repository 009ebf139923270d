"""The two jobs that make word embeddings, and `eti train embeddings`, which runs both."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from eti_core.bundle import Bundle
from eti_core.embeddings import MODEL
from eti_core.embeddings.settings import VOCABULARY_SIZE, Negatives, Settings
from jobs.cli.options import BundleOut, Models, report_trained, require_torch, run_app

UNFINISHED = ".unfinished-embeddings"
"""Within the bundle, until the vectors are saved: the checkpoint, and the token ids of `train`."""

Epochs = Annotated[int, typer.Option(min=1, help="Passes over the corpus.")]
VocabularySize = Annotated[int, typer.Option(min=1, help="How many of the most frequent stems get a vector.")]
NegativesOption = Annotated[
    Negatives, typer.Option(help="Draw wrong words in proportion to count^0.75, or alike as in the paper.")
]
_WAREHOUSE_HELP = "A parsed warehouse."


def train(
    warehouse: Annotated[str, typer.Option("--warehouse", metavar="WAREHOUSE", help=_WAREHOUSE_HELP)],
    out: BundleOut,
    models: Models = None,
    vocabulary_size: VocabularySize = VOCABULARY_SIZE,
    epochs: Epochs = Settings.epochs,
    negatives: NegativesOption = Settings.negatives,
) -> None:
    """Train word embeddings on a warehouse's sentences. Repeat the command to resume."""
    from etl.warehouse.snapshot import Warehouse

    # These fail at once, where the first job would take minutes to.
    require_torch(MODEL)
    Warehouse.open(warehouse)
    ids = Bundle.for_training(out, models).path / UNFINISHED / "ids"
    write_ids(warehouse, str(ids), vocabulary_size)
    train_on_ids(ids, out, models, epochs, negatives)


def write_ids(
    warehouse: Annotated[str, typer.Argument(help=_WAREHOUSE_HELP)],
    out: Annotated[
        str, typer.Option(metavar="IDS", help="A folder or s3:// prefix that executors can write.")
    ],
    vocabulary_size: VocabularySize = VOCABULARY_SIZE,
) -> None:
    """Write the vocabulary and token ids of a warehouse's sentences."""
    from etl.embedding_corpus import write_token_ids
    from etl.progress import note
    from etl.spark import spark_session
    from etl.storage import Storage
    from etl.warehouse.snapshot import Warehouse

    source, target = Warehouse.open(warehouse), Storage.at(out)
    note("Counting words and writing token ids…")
    note(f"Wrote {write_token_ids(spark_session(), source, target, vocabulary_size):,} token ids.")


def train_on_ids(
    ids: Annotated[Path, typer.Argument(help="The folder that embedding_corpus.py wrote.")],
    out: BundleOut,
    models: Models = None,
    epochs: Epochs = Settings.epochs,
    negatives: NegativesOption = Settings.negatives,
) -> None:
    """Train word embeddings on token ids. Repeat the command to resume."""
    require_torch(MODEL)
    from eti_core.embeddings.token_ids import Corpus
    from eti_core.embeddings.training import Training

    corpus = Corpus.scan(ids)
    bundle = Bundle.for_training(out, models)
    training = Training(corpus, Settings(epochs=epochs, negatives=negatives), bundle.path / UNFINISHED)
    for loss in training.run():
        print(f"Round {training.rounds_done} of {training.rounds}: loss {loss:.4f}", file=sys.stderr)
    # Other models may have been saved in the bundle during these hours.
    bundle = training.export(Bundle.open(out))
    shutil.rmtree(bundle.path / UNFINISHED)
    report_trained(bundle, MODEL)


def run_job(command: Callable[..., None]) -> None:
    """Run one of the two jobs as a script."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(command)
    run_app(app)
