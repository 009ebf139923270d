"""The Spark job that writes token ids, and `eti train embeddings`, which runs the torch job after it."""

from typing import Annotated

import typer

from eti_core.bundle import Bundle
from eti_core.embeddings import MODEL
from eti_core.embeddings.settings import CHECKPOINT_SECONDS, VOCABULARY_SIZE, Negatives, Settings
from jobs.cli.options import BundleOut, Models
from jobs.train_embeddings import HELP, UNFINISHED, train_on_ids
from jobs.training import require_torch

Epochs = Annotated[int, typer.Option(min=1, help=HELP["epochs"])]
VocabularySize = Annotated[int, typer.Option(min=1, help="How many of the most frequent stems get a vector.")]
NegativesOption = Annotated[Negatives, typer.Option(help=HELP["negatives"])]
DocumentsPerStep = Annotated[int, typer.Option(min=1, help=HELP["documents-per-step"])]
LearningRate = Annotated[float, typer.Option(help=HELP["learning-rate"])]
CheckpointSeconds = Annotated[int, typer.Option(min=0, help=HELP["checkpoint-seconds"])]
_WAREHOUSE_HELP = "A parsed warehouse."


def train(
    warehouse: Annotated[str, typer.Option("--warehouse", metavar="WAREHOUSE", help=_WAREHOUSE_HELP)],
    out: BundleOut,
    models: Models = None,
    vocabulary_size: VocabularySize = VOCABULARY_SIZE,
    epochs: Epochs = Settings.epochs,
    negatives: NegativesOption = Settings.negatives,
    documents_per_step: DocumentsPerStep = Settings.documents_per_step,
    learning_rate: LearningRate = Settings.learning_rate,
    checkpoint_seconds: CheckpointSeconds = CHECKPOINT_SECONDS,
) -> None:
    """Train word embeddings on a warehouse's sentences. Repeat the command to resume."""
    from etl.warehouse.snapshot import Warehouse

    # These fail at once, where the first job would take minutes to.
    settings = Settings(
        epochs=epochs, negatives=negatives, documents_per_step=documents_per_step, learning_rate=learning_rate
    )
    require_torch(MODEL)
    Warehouse.open(warehouse)
    ids = Bundle.for_training(out, models).path / UNFINISHED / "ids"
    write_ids(warehouse, str(ids), vocabulary_size)
    train_on_ids(ids, out, models, settings, checkpoint_seconds)


def write_ids(
    warehouse: Annotated[str, typer.Argument(help=_WAREHOUSE_HELP)],
    out: Annotated[
        str, typer.Option(metavar="IDS", help="A folder or s3:// prefix that executors can write.")
    ],
    vocabulary_size: VocabularySize = VOCABULARY_SIZE,
) -> None:
    """Write the vocabulary and token ids of a warehouse's sentences."""
    from etl.console.progress import note
    from etl.files.storage import Storage
    from etl.spark.session import spark_session
    from etl.stages.embedding_corpus import write_token_ids
    from etl.warehouse.snapshot import Warehouse

    source, target = Warehouse.open(warehouse), Storage.at(out)
    note("Counting words and writing token ids…")
    note(f"Wrote {write_token_ids(spark_session(), source, target, vocabulary_size):,} token ids.")
