"""The memory and time of a large thread's bundle, beside `tar czf` of the same files."""
