"""The formats in which `eti sql` prints a result."""

import csv
import sys
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

from duckdb import DuckDBPyRelation
from pyarrow import RecordBatchReader
from rich import box
from rich.table import Column, Table
from rich.text import Text

from etl.console.output import print_view
from etl.console.spreadsheet import as_text
from etl.console.visible import visible

Printer = Callable[[DuckDBPyRelation], None]

TABLE_ROWS = 1000


def _rows(result: DuckDBPyRelation) -> Iterator[tuple[Any, ...]]:
    for batch in RecordBatchReader.from_stream(result):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _as_text(result: DuckDBPyRelation) -> DuckDBPyRelation:
    return result.project("COLUMNS(*)::VARCHAR")


def _print_table(result: DuckDBPyRelation) -> None:
    rows = _as_text(result).limit(TABLE_ROWS + 1).fetchall()
    table = Table(
        *(Column(Text(visible(name)), overflow="fold") for name in result.columns),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
    )
    for row in rows[:TABLE_ROWS]:
        table.add_row(*(Text("NULL", "dim") if cell is None else Text(visible(cell)) for cell in row))
    print_view(table)
    if len(rows) > TABLE_ROWS:
        print(f"These are the first {TABLE_ROWS:,} rows. --format csv prints them all.", file=sys.stderr)


def _print_csv(result: DuckDBPyRelation) -> None:
    # The csv module quotes a carriage return only if its lines end in one, and shell tools want them not to.
    writer = csv.writer(SimpleNamespace(write=lambda line: print(line.removesuffix("\r\n"))))
    writer.writerow(result.columns)
    writer.writerows(_rows(_as_text(result)))


def _print_spreadsheet(result: DuckDBPyRelation) -> None:
    """CSV for Excel and its like, which run a cell that looks like a formula and guess at the encoding."""
    is_number = [kind.id.endswith(("int", "integer", "float", "double", "decimal")) for kind in result.types]
    sys.stdout.write("\N{BYTE ORDER MARK}")
    writer = csv.writer(sys.stdout)
    writer.writerow(map(as_text, result.columns))
    for row in _rows(_as_text(result)):
        writer.writerow(
            as_text(cell) if cell and not number else cell
            for cell, number in zip(row, is_number, strict=True)
        )


def _print_json(result: DuckDBPyRelation) -> None:
    print("[", end="")
    for number, (row,) in enumerate(_rows(result.set_alias("eti_row").project("to_json(eti_row)"))):
        print(",\n" if number else "", row, sep="", end="")
    print("]")


PRINTERS: dict[str, Printer] = {
    "table": _print_table,
    "csv": _print_csv,
    "json": _print_json,
    "spreadsheet": _print_spreadsheet,
}
