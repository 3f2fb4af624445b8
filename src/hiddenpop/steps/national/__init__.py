"""Sizes in every area, and in the nation."""
