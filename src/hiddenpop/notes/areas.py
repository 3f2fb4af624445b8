"""What is said of an indicator across areas and rounds."""

from hiddenpop.notes import N_, Kind


class AreaNote(Kind):
    TOO_FEW_AREAS = N_("Too few areas have an estimate to learn from.")
    EMPTY_STRATUM = N_("No area of this stratum has an estimate.")
    PREDICTED = N_("No estimate here: predicted from the other areas.")
    RARE_COUNTS = N_("Counts are too rare to draw on covariates or another survey.")
    WITHHELD = N_("Withheld to protect respondents, and left out of the other areas' figures.")
    CANNOT_COMBINE = N_(
        "No size was estimated for {areas}, so the areas cannot be weighted and combined."
    )
    UNSIZED = N_("No size was estimated for {areas}, left out here.")
    OTHER_WEIGHTS = N_("The rounds were weighted differently, which also moves this.")
