"""What is drawn in each figure. Every function takes the axes and plain data."""
