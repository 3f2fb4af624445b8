"""What is said of an estimate that was made elsewhere."""

from hiddenpop.notes import N_, Kind


class OutsideNote(Kind):
    USUAL_ERROR = N_("It came with no interval, so it is given the usual error of its kind.")
    NO_KIND = N_("Its kind of method is not given, so no usual undercount is allowed for.")
    OWN_INTERVAL = N_("Its own interval, {lower:,.0f} to {upper:,.0f}, leaves out its bias.")
    MIRRORED = N_("One end of its interval was not usable, and mirrors the other.")
