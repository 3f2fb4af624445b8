"""What is said of respondents' own guesses at the size."""

from hiddenpop.notes import N_, Kind


class CrowdNote(Kind):
    TOO_FEW = N_("Too few respondents gave a guess for it to be shown.")
    AGREEMENT_ONLY = N_(
        "The interval shows how well the guesses agree, not whether they are right."
    )
    SKEWED = N_("The largest guesses drive the mean. Prefer the median.")
