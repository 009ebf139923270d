"""Spark and storage: readers, table schemas, stages, the warehouse, the feed, PostgreSQL, SQL and pages."""
