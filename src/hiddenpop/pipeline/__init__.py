"""What steps are made of: jobs, their files and their fingerprints; and releases."""
