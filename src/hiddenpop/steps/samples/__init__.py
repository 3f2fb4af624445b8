"""What the steps that weight a sample share with those that estimate from one."""
