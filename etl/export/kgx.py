"""KGX's two TSV files. The format has no quoting: a tab ends a cell, and a bar an item of a list."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

from etl.console.spreadsheet import as_text
from etl.console.visible import visible
from etl.export import biolink
from etl.export.graph import Graph
from etl.pages.citation import Row

FILES = ("nodes.tsv", "edges.tsv")
SEPARATORS = str.maketrans(dict.fromkeys("\t\n\r\u2028\u2029", " ") | {"|": "¦"})


def write_kgx(graph: Graph, nodes: BinaryIO, edges: BinaryIO) -> None:
    _write(nodes, biolink.NODE_SLOTS, map(biolink.named_thing, graph.nodes()))
    _write(edges, biolink.EDGE_SLOTS, map(biolink.association, graph.edges()))


def _write(file: BinaryIO, columns: Sequence[str], rows: Iterable[Row]) -> None:
    file.write(_line(columns))
    for row in rows:
        file.write(_line(_cell(row.get(column, "")) for column in columns))


def _line(cells: Iterable[str]) -> bytes:
    return "\t".join(cells).encode() + b"\n"


def _cell(value: object) -> str:
    cell = "|".join(map(_item, value)) if isinstance(value, list) else _item(str(value))
    # A spreadsheet, and pandas, would take a leading quotation mark for the start of a quoted cell.
    return f"'{cell}" if cell.startswith('"') else as_text(cell)


def _item(text: str) -> str:
    return text if text.isprintable() and "|" not in text else visible(text.translate(SEPARATORS))
