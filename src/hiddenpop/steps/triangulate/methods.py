"""How the report names the step's methods."""

NAMES = {"consensus": "Consensus", "other": "Outside estimate"}
