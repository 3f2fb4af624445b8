"""Network scale-up: a group's size from how many of its members the general population knows."""
