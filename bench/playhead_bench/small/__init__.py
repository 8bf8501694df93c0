"""Many small uploads: what each costs the catalog and the disk, and whether an erasure holds them up."""
