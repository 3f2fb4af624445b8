"""Capture-recapture: the size of a population from the overlap of lists of its members."""
