"""Shares, means, tests and regressions on any weighted sample."""
