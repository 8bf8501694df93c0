"""What the benchmarks share: a server, its clients, and the ways to measure them."""
