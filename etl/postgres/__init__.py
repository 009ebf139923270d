"""Keeping a PostgreSQL database equal to a warehouse."""
