"""Network scale-up."""
