"""Tables and coloured text on standard output."""

import sys

from rich.console import Console, RenderableType


def print_view(view: RenderableType) -> None:
    # In a pipe there is no width to fit, and a row or a sentence should stay on one line.
    Console(width=None if sys.stdout.isatty() else 1_000_000).print(view)
