"""Options that the warehouse's commands share. A location is a string, because a Path would mangle s3://."""

from typing import Annotated

import typer


def _location(value: str) -> str:
    if not value.strip():  # As from a shell variable that is not set. It must not mean the working folder.
        raise typer.BadParameter("it is empty")
    return value


WarehouseArgument = Annotated[
    str, typer.Argument(metavar="WAREHOUSE", callback=_location, help="A folder or an s3:// prefix.")
]
Out = Annotated[
    str,
    typer.Option(
        "--out", metavar="WAREHOUSE", callback=_location, help="A folder or an s3:// prefix to write to."
    ),
]
BlockSize = Annotated[
    int | None,
    typer.Option(min=1, max=2**31, metavar="N", help="The PMIDs that one file spans. It is set at creation."),
]
