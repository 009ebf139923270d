"""Options and messages that several commands share."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from eti_core.bundle import Bundle
from eti_core.errors import EtiError
from jobs.training import report_trained as report_trained
from jobs.training import require_torch as require_torch

Models = Annotated[
    Path | None,
    typer.Option(
        "--models",
        metavar="BUNDLE",
        help="The model bundle to read: a folder, or @shipped for the package's.",
    ),
]
BundleOut = Annotated[
    Path,
    typer.Option(
        "--out", metavar="BUNDLE", help="The bundle to change. A new one starts as a copy of --models."
    ),
]
Corpora = Annotated[
    list[Path],
    typer.Option("--corpus", metavar="DIR", exists=True, file_okay=False, help="A corpus. Can be repeated."),
]
Related = Annotated[
    list[Path] | None,
    typer.Option(
        "--related",
        metavar="DIR",
        exists=True,
        file_okay=False,
        help="A corpus with other types, which shares some texts with --corpus. Can be repeated.",
    ),
]
Corpus = Annotated[
    Path,
    typer.Option("--corpus", metavar="DIR", exists=True, file_okay=False, help="The corpus to score on."),
]
Predictions = Annotated[
    Path | None,
    typer.Option("--predictions", metavar="DIR", file_okay=False, help="Also write what was predicted here."),
]
GoldEntities = Annotated[
    bool, typer.Option("--gold-entities/--own-entities", help="Whose entities the model is given.")
]
Record = Annotated[bool, typer.Option("--record", help="Also store the scores in the bundle's manifest.")]


def run_app(app: typer.Typer, args: list[str] | None = None, name: str | None = None) -> None:
    """End a user's mistake with one line and a status, and no trace."""
    try:
        app(args, prog_name=name)
    except (EtiError, OSError) as error:
        print(f"eti: {error}", file=sys.stderr)
        sys.exit(getattr(error, "exit_code", 1))


def report_notices(bundle: Bundle) -> None:
    for notice in bundle.notices():
        print(notice, file=sys.stderr)


def report_scores(scores: Mapping[str, Any], record_in: Bundle | None, name: str, measure: str) -> None:
    print(json.dumps(scores))
    if record_in:
        record_in.with_scores(name, measure, scores)
