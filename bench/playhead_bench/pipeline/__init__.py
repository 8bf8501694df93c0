"""Loading, reading and storing one workload, beside DuckDB, ClickHouse and zstd."""
