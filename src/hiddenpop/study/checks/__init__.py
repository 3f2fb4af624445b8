"""Mistakes that show only when the settings and sheets that all steps share are read together."""
