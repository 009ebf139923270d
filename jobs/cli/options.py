"""Options and messages that several commands share."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from eti_core.bundle import Bundle
from eti_core.errors import EtiError


def folder(flag: str, help: str) -> Any:
    """An option that names a folder which exists."""
    return typer.Option(flag, metavar="DIR", exists=True, file_okay=False, help=help)


def file_or_folder(flag: str, help: str) -> Any:
    return typer.Option(flag, metavar="PATH", exists=True, help=help)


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
Corpora = Annotated[list[Path], folder("--corpus", "A corpus. Can be repeated.")]
Related = Annotated[
    list[Path] | None,
    folder("--related", "A corpus with other types, which shares some texts with --corpus. Can be repeated."),
]
Merged = Annotated[
    list[Path] | None,
    folder("--merge", "A corpus that labels other types, or only some. They are added. Can be repeated."),
]
HeldOut = Annotated[
    list[Path] | None,
    file_or_folder("--hold-out", "A corpus whose abstracts are left out of the others. Can be repeated."),
]
Steps = Annotated[int | None, typer.Option(min=1, help="Updates for each network, for a quick trial.")]
Vary = Annotated[bool, typer.Option("--vary", help="Also learn from varied and invented sentences.")]
Corpus = Annotated[Path, folder("--corpus", "The corpus to score on.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="How many processes to use, if not one for each core.")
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


def run_job(command: Callable[..., None], name: str | None = None) -> None:
    """Run one command as a script."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(command)
    run_app(app, name=name)


def report_notices(bundle: Bundle) -> None:
    from eti_core.pipeline import notices

    for notice in notices(bundle):
        print(notice, file=sys.stderr)
