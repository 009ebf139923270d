"""Commands that fill and query a warehouse."""

import typer

app = typer.Typer()
