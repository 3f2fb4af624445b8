"""Wisdom of the crowd."""
