"""The example study. All its places, experts and data are simulated."""
