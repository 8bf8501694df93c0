"""The parts of bench/bundle.py."""

MIB = 1 << 20
