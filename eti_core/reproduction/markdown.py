"""Markdown tables."""

import re
from collections.abc import Iterable, Sequence

Cell = str | int | float | None
MISSING = "–"


def table(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    """Floats get two decimals and None a dash. Strings are Markdown: `escape` those that users gave."""
    lines = [[_format(cell) for cell in row] for row in (header, *rows)]
    head, *body = (f"| {' | '.join(line)} |" for line in lines)
    return "\n".join([head, "|" + "---|" * len(header), *body])


def escape(text: str) -> str:
    """Markdown that shows `text` as it is, on one line."""
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", " ".join(text.split()))


def _format(cell: Cell) -> str:
    if cell is None:
        return MISSING
    if isinstance(cell, str):
        return cell
    return f"{cell:.2f}" if isinstance(cell, float) else f"{cell:,}"
