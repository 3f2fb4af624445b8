"""Regressions on weighted samples, and on samples drawn by their outcome."""
