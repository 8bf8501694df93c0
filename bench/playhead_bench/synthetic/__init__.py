"""Made-up recordings, which depend only on a seed."""
