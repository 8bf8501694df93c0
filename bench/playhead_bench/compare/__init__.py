"""Two Playhead binaries in turn, on the same workload."""
