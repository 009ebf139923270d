"""What a route is given."""

from typing import Annotated

from fastapi import Depends, Path, Request

from etl.errors import storage_errors
from etl.pages.citation import Citation, NoCitation, read_citation
from etl.site.index import Index
from etl.site.keeper import Keeper
from etl.site.problems import NotFound


def keeper_of(request: Request) -> Keeper:
    return request.app.state.keeper


async def _index(request: Request) -> Index:
    return keeper_of(request).index


def _citation(request: Request, pmid: Annotated[int, Path(ge=0, lt=10**10)]) -> Citation:
    """From the warehouse itself, which is sorted by PMID and so needs no index."""
    storage = keeper_of(request).storage
    try:
        with storage_errors():
            return read_citation(keeper_of(request).warehouse(), pmid)
    except NoCitation as error:
        # A visitor is not told where the warehouse is kept.
        raise NotFound(str(error).replace(str(storage), storage.name, 1)) from error


CurrentIndex = Annotated[Index, Depends(_index)]
"""One for the whole request, even if a newer one is finished meanwhile."""
WantedCitation = Annotated[Citation, Depends(_citation)]
