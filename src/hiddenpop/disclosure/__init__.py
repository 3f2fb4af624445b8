"""The one gate between a study's exact results and all that is published."""
