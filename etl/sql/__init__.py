"""SQL over a warehouse."""

from etl.sql.session import connect

__all__ = ["connect"]
