"""Composite weighting of several surveys."""
