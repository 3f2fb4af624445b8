"""Estimates from a convenience sample and a reference survey together."""
