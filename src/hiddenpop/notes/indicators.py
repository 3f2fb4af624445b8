"""What is said of a share, a mean, a difference or a test."""

from hiddenpop.notes import N_, Kind


class IndicatorNote(Kind):
    NO_ANSWERS = N_("Nobody here answered this question.")
    NO_INTERVAL = N_("Too few people or clusters to give an interval.")
    NO_VARIATION = N_(
        "The answers show no variation to measure, so the interval rests on their number alone."
    )
    TOO_FEW_TO_COMPARE = N_("Too few people answered to compare these.")
    AREAS_LEFT_OUT = N_("Areas where nobody here answered are left out.")

    NOTHING_TO_TEST = N_("There is nothing to compare: '{column}' does not vary.")
    NO_ERROR_TO_TEST = N_("The design shows no sampling error to test against.")
    RARE_CELLS = N_("Some combinations are rare, so the test is only a rough guide.")
    FEW_CLUSTERS = N_(
        "With so few clusters, the test finds a link by chance more often than it should."
    )
    TOO_MANY_GROUPS = N_("There are too many groups to test at once.")
