"""Frozen rounds: what went into one, how it is made and read, and what has changed since."""
