"""Methods of size estimation, each of which gives evidence about N."""
