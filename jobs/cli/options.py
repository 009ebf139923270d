"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Models = Annotated[
    Path | None,
    typer.Option("--models", metavar="BUNDLE", help="The model bundle to read, in place of the shipped one."),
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
