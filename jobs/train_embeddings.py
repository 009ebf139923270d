"""python -m jobs.train_embeddings IDS --out BUNDLE, or the same after torchrun in place of python.

It imports nothing but torch and NumPy, so that it runs on a bare PyTorch image. Hence argparse.
"""

import argparse
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stderr
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

from eti_core.bundle import Bundle
from eti_core.embeddings import MODEL
from eti_core.embeddings.settings import CHECKPOINT_SECONDS, Negatives, Settings
from eti_core.errors import EtiError
from jobs.training import report_trained, require_torch

if TYPE_CHECKING:
    from eti_core.embeddings.team import Team

UNFINISHED = ".unfinished-embeddings"
"""Within the bundle, until the vectors are saved: the checkpoint, and the token ids of `eti train`."""

HELP = {
    "epochs": "Passes over the corpus.",
    "negatives": "Draw wrong words in proportion to count^0.75, or alike as in the paper.",
    "documents-per-step": "The most that a step learns from, in each process.",
    "learning-rate": "Adam's rate at the start. It falls linearly.",
    "checkpoint-seconds": "The least time between two checkpoints.",
}


def train_on_ids(
    ids: Path,
    out: Path,
    models: Path | None,
    settings: Settings,
    checkpoint_seconds: int = CHECKPOINT_SECONDS,
    team: "Team | None" = None,
) -> None:
    """Every member of the team calls this. Only the leader writes, or says anything."""
    from eti_core.embeddings.team import Team
    from eti_core.embeddings.token_ids import Corpus, Tally, read_index
    from eti_core.embeddings.training import Training

    team = team or Team.alone()

    def say(message: str) -> None:
        if team.leads:
            print(message, file=sys.stderr)

    # These two fail at once, where the scan may take minutes to.
    shards, *_ = team.each(lambda: len(read_index(ids)[1]))
    unfinished = team.leader(lambda: Bundle.for_training(out, models).path / UNFINISHED)
    say(f"Counting the words of {shards:,} shard{'' if shards == 1 else 's'}…")
    corpus = Corpus.from_tallies(ids, team.each(lambda: Tally.of(ids, team.rank, team.size)))
    training = Training(corpus, settings, unfinished, team, checkpoint_seconds)
    precision = "bfloat16" if training.mixed_precision else "float32"
    say(f"Training on {team.size} × {team.device.type} in {precision}.")
    if training.rounds_done:
        say(f"Resuming after round {training.rounds_done}.")
    elif any(path.suffix != ".draft" for path in unfinished.glob("checkpoint-*")):
        say(f"Starting afresh: the checkpoint in {unfinished} has other tokens, options or an older recipe.")
    for loss in training.run():
        say(f"Round {training.rounds_done} of {training.rounds}: loss {loss:.4f}")

    def finish() -> None:
        # Other models may have been saved in the bundle during these hours.
        bundle = training.export(Bundle.open(out))
        shutil.rmtree(unfinished)
        report_trained(bundle, MODEL)

    team.leader(finish)


def main(args: Sequence[str] | None = None) -> None:
    """Under torchrun, a mistake is reported by the first process of each machine.

    The others end with status 0, or torchrun would kill the first before it has spoken.
    """
    local_rank = int(os.environ.get("LOCAL_RANK", 0))
    local_size = int(os.environ.get("LOCAL_WORLD_SIZE", 0))
    try:
        with redirect_stderr(StringIO()) if local_rank else nullcontext():
            options = _parse(args)
    except SystemExit as stop:
        sys.exit(0 if local_rank else stop.code)
    try:
        _run(options, local_rank, local_size)
    except (EtiError, OSError) as error:
        # An `EtiError` has reached all processes.
        if not (local_rank and isinstance(error, EtiError)):
            sys.exit(f"eti: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _run(options: argparse.Namespace, local_rank: int, local_size: int) -> None:
    settings = Settings(
        epochs=options.epochs,
        negatives=Negatives(options.negatives),
        documents_per_step=options.documents_per_step,
        learning_rate=options.learning_rate,
    )
    require_torch(MODEL)
    from eti_core.embeddings.team import Team

    with Team.join(local_rank, local_size) if local_size else nullcontext() as team:
        train_on_ids(options.ids, options.out, options.models, settings, options.checkpoint_seconds, team)


def _parse(args: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Train word embeddings on token ids. Repeat the command to resume.", allow_abbrev=False
    )
    add = parser.add_argument
    add("ids", type=Path, metavar="IDS", help="The folder that embedding_corpus.py wrote.")
    add("--out", type=Path, metavar="BUNDLE", required=True, help="The bundle to change, or a new one.")
    add("--models", type=Path, metavar="BUNDLE", help="What a new bundle copies. By default, @shipped.")

    def option(name: str, default: int | float | str, choices: Sequence[str] | None = None) -> None:
        text = f"{HELP[name]} Default: {default}."
        add(f"--{name}", type=type(default), default=default, choices=choices, help=text)

    option("epochs", Settings.epochs)
    option("negatives", Settings.negatives.value, [choice.value for choice in Negatives])
    option("documents-per-step", Settings.documents_per_step)
    option("learning-rate", Settings.learning_rate)
    option("checkpoint-seconds", CHECKPOINT_SECONDS)
    options = parser.parse_args(args)
    for name, least in (("epochs", 1), ("documents-per-step", 1), ("checkpoint-seconds", 0)):
        if getattr(options, name.replace("-", "_")) < least:
            parser.error(f"--{name} must be at least {least}")
    return options


if __name__ == "__main__":
    main()
