"""Capture-recapture from lists."""
