"""SQL over a warehouse."""
