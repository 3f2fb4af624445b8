"""From the surveyed areas and rounds to every area, and to the nation."""
