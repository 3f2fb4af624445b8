"""What is said of a sample's design and weights."""

from hiddenpop.notes import N_, Kind


class WeightNote(Kind):
    RESPONDENT_ALONE_IN_STRATUM = N_(
        "There is a single respondent in some strata of '{groups}'. It is compared with the whole "
        "survey, which tends to widen the intervals. Merging it with a similar group would avoid "
        "that."
    )
    RESPONDENT_ALONE_IN_CLUSTER = N_(
        "There is a single respondent in some clusters of '{groups}'. It is compared with the "
        "whole survey, which tends to widen the intervals. Merging it with a similar group would "
        "avoid that."
    )
    CLUSTER_ALONE_IN_STRATUM = N_(
        "There is a single cluster of '{units}' in some strata of '{groups}'. It is compared with "
        "the whole survey, which tends to widen the intervals. Merging it with a similar group "
        "would avoid that."
    )
    CLUSTER_ALONE_IN_CLUSTER = N_(
        "There is a single cluster of '{units}' in some clusters of '{groups}'. It is compared "
        "with the whole survey, which tends to widen the intervals. Merging it with a similar "
        "group would avoid that."
    )
    LOW_RESPONSE = N_(
        "People of some kinds responded less than {share:.0%} of the time. The few who did stand "
        "for many who did not, and may be unlike them."
    )
    TRIMMED = N_(
        "Trimming extreme weights moved {share:.1%} of the total weight to other respondents. That "
        "steadies the estimates, but can bias them."
    )
    IN_SURVEY = N_("{survey}: {note}")
