"""What is said of a multiplier estimate."""

from hiddenpop.notes import N_, Kind


class MultiplierNote(Kind):
    UNANSWERED = N_("Nobody answered the question, so there is no estimate.")
    NO_OVERLAP = N_("No respondent was among those counted, so this gives only a lower bound.")
    FEW_COUNTED = N_("Too few respondents were among those counted for a dependable estimate.")
    ABOVE_COUNT = N_(
        "More respondents said yes than the programme counted in all. Check that the question and "
        "the count cover the same service, place and period."
    )
    MANY_UNKNOWN = N_(
        "Over a tenth of those to whom the question may apply have no answer. If they differ from "
        "the rest, the estimate is out."
    )
