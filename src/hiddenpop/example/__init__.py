"""The simulated country behind the example study. Each step's `example.py` takes its part."""
