"""What is said of an estimate that was made elsewhere."""

from hiddenpop.notes import N_, Kind


class OutsideNote(Kind):
    NO_INTERVAL = N_("It came with no interval, so its precision is unknown.")
    MIRRORED = N_("One end of its interval was not usable, and mirrors the other.")
