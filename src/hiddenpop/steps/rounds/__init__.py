"""Indicators across rounds and areas."""
