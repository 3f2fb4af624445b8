"""Running a study's jobs under Snakemake, and saying how that went."""
