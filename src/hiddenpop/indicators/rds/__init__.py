"""Estimators, bootstraps and diagnostics for respondent-driven surveys."""
