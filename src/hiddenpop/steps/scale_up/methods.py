"""How the report names the step's methods."""

NAMES = {"scale_up": "Network scale-up"}
