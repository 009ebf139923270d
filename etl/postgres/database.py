"""Connecting to PostgreSQL without ever showing the password."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from eti_core.errors import EtiError
from etl.errors import TryLater, one_line

DEFAULTS = {"connect_timeout": 30, "application_name": "eti"}
UNREADABLE = (
    "Cannot read the PostgreSQL connection string. It should look like "
    "postgresql://USER:PASSWORD@HOST/DATABASE, with any @, / or % in the password percent-encoded."
)


class Database:
    def __init__(self, dsn: str) -> None:
        try:
            self._settings: dict[str, Any] = {**DEFAULTS, **conninfo_to_dict(dsn), "client_encoding": "UTF8"}
        except (psycopg.Error, ValueError):
            raise EtiError(UNREADABLE) from None  # libpq's own message quotes the string.
        # A password with a bare @ or / spills into the fields that errors quote.
        spilled = "://" in dsn and any(
            "@" in self._settings.get(key, "") for key in ("host", "port", "dbname")
        )
        # Without its host, a URL has the password in the place of the port.
        ports = self._settings.get("port", "").split(",")
        has_ports = all(re.fullmatch("[0-9]{0,5}", port) and int(port or 0) < 2**16 for port in ports)
        if spilled or not has_ports or not dsn.strip():
            raise EtiError(UNREADABLE)

    @contextmanager
    def connect(self) -> Iterator[psycopg.Connection]:
        try:
            with psycopg.connect(**self._settings, autocommit=True) as connection:
                yield connection
        except psycopg.OperationalError as error:
            raise TryLater(f"PostgreSQL is behind, until a run can load it: {one_line(error)}") from None
        except psycopg.Error as error:
            raise EtiError(
                f"PostgreSQL refused the load: {one_line(error.diag.message_primary or error)}"
            ) from None
