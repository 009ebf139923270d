"""Commands that show what a warehouse holds. They need neither Spark nor the lock."""

import sys
from typing import Annotated

import typer

from eti_core.errors import EtiError
from etl.console.output import print_view
from jobs.cli.warehouse_options import WarehouseArgument

app = typer.Typer()

Html = Annotated[str | None, typer.Option(metavar="FILE", help="Write one self-contained page to this file.")]


@app.command()
def show(
    warehouse: WarehouseArgument,
    pmid: Annotated[str, typer.Argument(metavar="PMID", help="The number, or the citation's URL at PubMed.")],
    html: Html = None,
) -> None:
    """Show an abstract with its claims, entities, identifiers, events and connectives."""
    from etl.pages.citation import pmid_in, read_citation
    from etl.pages.pages import abstract_page
    from etl.pages.terminal import terminal_view
    from etl.warehouse.snapshot import Warehouse

    if (number := pmid_in(pmid)) is None:
        raise EtiError(f"{pmid!r} is not a PMID, which is a number of up to ten digits.")
    citation = read_citation(Warehouse.open(warehouse), number)
    if html is None:
        print_view(terminal_view(citation))
    else:
        _save(abstract_page(citation), html)


@app.command()
def report(warehouse: WarehouseArgument, html: Html = None) -> None:
    """Give an overview: the leading statements, claims, events by type and year, and rejects."""
    from etl.pages.overview import overview_of
    from etl.pages.pages import overview_page
    from etl.pages.terminal_overview import terminal_overview
    from etl.warehouse.snapshot import Warehouse

    overview = overview_of(Warehouse.open(warehouse))
    if html is None:
        print_view(terminal_overview(overview))
    else:
        _save(overview_page(overview), html)


def _save(page: str, location: str) -> None:
    from etl.pages.pages import save

    save(page, location)
    print(f"Wrote {location}.", file=sys.stderr)
