"""Spark and storage: input readers, table schemas, stages and the warehouse."""
