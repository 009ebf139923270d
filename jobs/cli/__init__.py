"""The `eti` command. Commands import what they need when they run, so that `--help` is quick."""

import sys

import typer

from eti_core.errors import EtiError
from jobs.cli import warehouse

app = typer.Typer(
    help="Medline in, tables of biomedical events out.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.add_typer(warehouse.app)


def main(args: list[str] | None = None) -> None:
    try:
        app(args, prog_name="eti")
    except (EtiError, OSError) as error:
        print(f"eti: {error}", file=sys.stderr)
        sys.exit(getattr(error, "exit_code", 1))
