"""How the report names the step's methods."""

NAMES = {"capture_recapture": "Capture-recapture"}
