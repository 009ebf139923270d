from pathlib import Path
from typing import Annotated

import typer

from jobs.build_bundle.build import Build
from jobs.build_bundle.recipe import recipe
from jobs.cli.options import run_job


def build_bundle(
    data: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, help="The corpora, laid out as in docs/models.md.")
    ],
    bundle: Annotated[Path, typer.Argument(file_okay=False, help="A new folder, or that of an earlier run.")],
    trial: Annotated[
        bool, typer.Option("--trial", help="Train the parser, the names and the embeddings only briefly.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print the commands still to run.")] = False,
) -> None:
    """Train and score every model of a bundle. Repeat the command to resume."""
    build = Build(recipe(trial), data, bundle)
    if dry_run:
        build.describe()
    else:
        build.run()


run_job(build_bundle, "build-bundle.sh")
