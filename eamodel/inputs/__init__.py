"""Read outside material into plain data."""
