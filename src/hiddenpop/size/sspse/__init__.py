"""Successive sampling population size estimation (SS-PSE), without MCMC."""
