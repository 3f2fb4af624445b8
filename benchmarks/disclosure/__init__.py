"""The disclosure test: a reader solves simulated studies' published tables for their cells.

Only `exact` and `gates` import hiddenpop. The reader sees the questionnaire, the gate's promises
and the published tables, and the referee compares what it concludes with the simulated people.
"""
