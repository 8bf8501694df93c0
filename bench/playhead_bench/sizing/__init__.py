"""What one recording costs each role and each back end of a cluster."""
