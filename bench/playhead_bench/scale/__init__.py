"""The same reads on a small and a large store, beside DuckDB on the same events."""
