"""What is said of a candidate design, or of a forecast during fieldwork."""

from hiddenpop.notes import N_, Kind


class PlanNote(Kind):
    NO_START = N_(
        "A plan has to start from some idea of the size. Give at least one expert's figures."
    )
    TOO_LARGE = N_(
        "It probably needs more people than there are. Up to about {people:,.0f} can be counted on."
    )
    RISKY = N_("There is a {chance:.0%} chance that the population is too small for it.")
    NO_COST = N_("No cost is given for it.")
    # Why there is no forecast
    NO_SIZE_YET = N_("There is no estimate of the size yet. Give at least one expert's figures.")
    BEYOND_FORECASTS = N_("Forecasts cover surveys of {fewest} to {most:,} people.")
    NOBODY_LEFT = N_("There are probably not that many people left to enrol.")
