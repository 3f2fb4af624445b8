"""What the next study should be."""
