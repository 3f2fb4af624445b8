"""What is said of the overlap of two RDS surveys."""

from hiddenpop.notes import N_, Kind


class TwoSurveysNote(Kind):
    FROM_OVERLAP = N_(
        "From the overlap with {first}. It uses all that SS-PSE does in {second}, and so takes its "
        "place in the consensus."
    )
    FEW_ANSWERS = N_("Too few respondents said if they were in the first survey.")
    NO_OVERLAP = N_("The surveys hardly overlap, so they give only a lower bound.")
    FEW_IN_BOTH = N_("Too few people were in both surveys for a dependable estimate.")
    YEARS_APART = N_(
        "The two surveys are two or more years apart. People who joined or left the population in "
        "between make the estimate too large."
    )
    DIVIDED = N_(
        "At least one of the two surveys seems to have reached separate communities. If they "
        "reached them unequally, the estimate may be far out in either direction."
    )
