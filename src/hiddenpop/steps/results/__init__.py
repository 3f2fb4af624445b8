"""The study's result tables, gathered from all its jobs."""
