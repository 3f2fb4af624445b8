"""Weights, indicators and checks of a respondent-driven survey."""
