"""Service, object and event multipliers, and the wisdom of the crowd."""
