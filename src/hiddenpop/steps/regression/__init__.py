"""Regressions on any sample."""
