"""Large and hostile inputs at two sizes, under a cap on memory and time."""
