"""Planning the next round: sample sizes, the value of a study, and progress in the field."""
