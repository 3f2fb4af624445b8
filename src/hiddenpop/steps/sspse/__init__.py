"""Successive sampling population size estimation."""
