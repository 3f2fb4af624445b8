"""How the report names the step's methods."""

NAMES = {"national": "National total"}
