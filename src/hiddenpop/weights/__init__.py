"""Sampling designs, each of which gives a weighted sample."""
