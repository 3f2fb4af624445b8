"""Weights and indicators of a survey that is not respondent-driven."""
