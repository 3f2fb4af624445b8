"""Each target's evidence, weighed against its experts."""
