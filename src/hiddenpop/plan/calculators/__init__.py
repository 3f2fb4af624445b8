"""Sample sizes from formulas. They cover sampling error, and bias only where it is given.

Each `..._margin` gives the half-width of an interval, and each `sample_for_...` the fewest people
who reach a margin. `most` is the most people who could be reached; a request beyond it, or beyond
the population, raises an InputError that says what can be had.
"""
