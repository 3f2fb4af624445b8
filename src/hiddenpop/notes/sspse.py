"""What is said of a successive-sampling (SS-PSE) estimate."""

from hiddenpop.notes import N_, Kind


class SspseNote(Kind):
    # Why there is none
    FEW_ANSWERS = N_(
        "Fewer than {limit} respondents have a usable network size. The model that allows for "
        "reporting error does not use the seeds'."
    )
    SAME_ANSWERS = N_(
        "Nearly everyone gave the same network size. Check how the question was asked."
    )
    NO_ORDER = N_("The order of enrolment is unknown. Give each respondent's date of interview.")
    HUGE_ANSWERS = N_(
        "Some reported network sizes are too large to take at face value, as this model must. Mark "
        "them as missing, or use the estimate that allows for reporting error."
    )
    SEEN_ABOVE_PRIOR = N_(
        "More people were seen than the experts thought possible. Revise their figures."
    )
    # How much the survey says
    SAYS_LITTLE = N_("The survey says little about the population's size.")
    SAYS_SOME = N_(
        "The survey adds some information, but the figure still leans on the experts' guess."
    )
    SAYS_MUCH = N_("The survey adds a good deal of information to the experts' guess.")
    # Doubts
    SIZES_ROSE = N_(
        "Network sizes rose as the survey went on, where this method expects them to fall. "
        "Recruitment may have moved between separate groups."
    )
    INEXACT = N_(
        "Reported network sizes look rounded or exaggerated, and this model takes them at face "
        "value. Prefer the estimate that allows for reporting error."
    )
    MISFIT = N_(
        "Reported network sizes are spread quite unlike what the model expects. Check for codes "
        "such as 999 that mean no answer, or for two populations in one survey."
    )
    MOSTLY_MISSING = N_("Most respondents have no usable network size.")
    ORDER_FROM_WAVES = N_(
        "The order of enrolment is known only from waves. Give the date of each interview, or the "
        "order, in the survey's layout."
    )
    NO_PRIOR = N_("No expert gave a size, and without one SS-PSE gives only a lower bound.")
    MOSTLY_A_GUESS = N_("This figure is mostly the experts' guess: the data hardly changed it.")
    NEAR_SAMPLE = N_(
        "The estimate is barely above the number of people surveyed. The survey may have exhausted "
        "one circle of acquaintances rather than the whole population."
    )
    BELOW_PRIOR = N_(
        "The data point to far fewer people than the experts expected. Either their figure is too "
        "high, or the survey reached only part of the population."
    )
    ABOVE_PRIOR = N_(
        "The data fit best with more people than the experts' figure allows. The upper end comes "
        "from that figure, so the population may be larger."
    )
