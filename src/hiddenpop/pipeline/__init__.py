"""What the workflow runs: jobs, their cached results, and the record of a run."""
