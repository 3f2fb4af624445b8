"""Files as users save them, read into tables."""
