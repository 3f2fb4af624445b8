"""Volunteers, adjusted to a reference survey."""
