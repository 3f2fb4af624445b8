"""What is said of volunteers who are adjusted to a reference survey."""

from hiddenpop.notes import N_, Kind


class ConvenienceNote(Kind):
    UNLIKE_VOLUNTEERS = N_(
        "About {share:.0%} of the population is unlike anybody in the convenience sample, so their "
        "answers are a guess. Recruit such people, or report on a narrower population."
    )
    SMALL_EFFECTIVE_SIZE = N_(
        "Once weighted, the convenience sample is worth fewer than {limit} people. Recruit more of "
        "the kinds of people that it has few of."
    )
    UNMATCHED = N_(
        "This does not speak for volunteers in a category that nobody in the reference is in."
    )
    TOO_FEW_MATCHED = N_("Too few of these volunteers are in a category that the reference has.")
