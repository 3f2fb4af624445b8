"""Capture-recapture from two respondent-driven surveys."""
