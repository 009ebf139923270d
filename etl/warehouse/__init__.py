"""The warehouse: plain Parquet tables, and the state that keeps them right. See docs/warehouse.md."""
