"""What is said of a consensus, and of an estimate's part in it."""

from hiddenpop.notes import N_, Kind


class ConsensusNote(Kind):
    # Why there is none
    ADULTS_BELOW_SEEN = N_(
        "There is no consensus: the area's adults are no more than the people seen. Check the "
        "number of adults."
    )
    ONLY_A_LOWER_BOUND = N_(
        "There is no consensus: the evidence gives only a lower bound, and no expert gave a size."
    )
    NOTHING_HAS_WEIGHT = N_(
        "There is no consensus: no estimate has weight, and no expert gave a size."
    )
    NO_CONSENSUS = N_("There is no consensus.")
    # What it rests on
    EXPERTS_ALONE = N_("This is the experts' opinion alone: no estimate from data has weight.")
    UNBOUNDED = N_(
        "The data cannot rule out a much larger population, so this rests heavily on the experts' "
        "opinion."
    )
    ONE_SOURCE = N_("This rests on a single estimate, with no second method to check it.")
    ONE_SOURCE_AND_EXPERTS = N_(
        "This rests on a single estimate and the experts, with no second method to check it."
    )
    ALL_DOUBTFUL = N_("Every estimate behind it is doubtful.")
    ONE_PASSED = N_("Only one of the estimates behind it passed every check.")
    # Clashes
    SOURCES_CLASH = N_(
        "{larger} points to a larger population than {smaller}, by more than chance explains. At "
        "least one is biased."
    )
    EXPERTS_DISAGREE = N_("The experts disagree: one's lowest figure is above another's highest.")
    WIDER_PRIOR = N_("The prior is wider for it, and no estimate can be rated great.")
    ABOVE_EXPERTS = N_(
        "The evidence points to a larger population than the experts expected. Check that both "
        "mean the same people and area."
    )
    BELOW_EXPERTS = N_(
        "The evidence points to a smaller population than the experts expected. Check that both "
        "mean the same people and area."
    )
    BELOW_COUNT = N_(
        "A programme counted more people than this estimate. Either the estimate is too low, or "
        "the count holds duplicates or people from outside the population."
    )
    BELOW_LOWER_BOUND = N_("One source gives only a lower bound, and it is above this whole range.")
    TOO_FEW_ADULTS = N_(
        "The area's adults are fewer than every estimate. Check the number of adults."
    )
    # One estimate
    BELOW_SEEN = N_("It is below the number of people actually seen, so it cannot be right.")
    ABOVE_ADULTS = N_("It is above the number of adults in the area, so it cannot be right.")
    DECIDED = N_("Given {confidence:g}% confidence: {reason}")
