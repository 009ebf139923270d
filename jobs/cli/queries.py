"""Commands that read a warehouse. They need neither Spark nor the lock."""

import csv
import sys
from collections.abc import Iterator
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from jobs.cli.warehouse_options import WarehouseArgument

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

app = typer.Typer()

TABLE_ROWS = 1000


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


@app.command()
def sql(
    warehouse: WarehouseArgument,
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help="In DuckDB's SQL. Every table is there by name.")
    ],
    format: Annotated[Format, typer.Option(help="How to print the result.")] = Format.table,
) -> None:
    """Query a warehouse."""
    from etl.sql import connect
    from etl.warehouse.snapshot import Warehouse

    with connect(Warehouse.open(warehouse)) as connection:
        if (result := connection.sql(query)) is not None:
            {Format.table: _print_table, Format.csv: _print_csv, Format.json: _print_json}[format](result)


@app.command()
def status(
    warehouse: WarehouseArgument,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for monitoring.")] = False,
) -> None:
    """Show row counts, the last input, the models, the last run and unfinished work."""
    from etl.status import status_of
    from etl.storage import Storage
    from jobs.cli.reports import print_status

    found = status_of(Storage.at(warehouse))
    if as_json:
        print(found.model_dump_json(indent=2))
    else:
        print_status(found)


def _rows(result: "DuckDBPyRelation") -> Iterator[tuple[Any, ...]]:
    while rows := result.fetchmany(10_000):
        yield from rows


def _as_text(result: "DuckDBPyRelation") -> "DuckDBPyRelation":
    return result.project("COLUMNS(*)::VARCHAR")


def _print_table(result: "DuckDBPyRelation") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    rows = _as_text(result).limit(TABLE_ROWS + 1).fetchall()
    table = Table(*(Column(Text(name), overflow="fold") for name in result.columns), box=box.SIMPLE_HEAD)
    for row in rows[:TABLE_ROWS]:
        table.add_row(*(Text("NULL", "dim") if cell is None else Text(cell) for cell in row))
    # In a pipe there is no width to fit, and a row should stay on one line.
    Console(width=None if sys.stdout.isatty() else 1_000_000).print(table)
    if len(rows) > TABLE_ROWS:
        print(f"These are the first {TABLE_ROWS:,} rows. --format csv prints them all.", file=sys.stderr)


def _print_csv(result: "DuckDBPyRelation") -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(result.columns)
    writer.writerows(_rows(_as_text(result)))


def _print_json(result: "DuckDBPyRelation") -> None:
    print("[", end="")
    for number, (row,) in enumerate(_rows(result.set_alias("eti_row").project("to_json(eti_row)"))):
        print(",\n" if number else "", row, sep="", end="")
    print("]")
