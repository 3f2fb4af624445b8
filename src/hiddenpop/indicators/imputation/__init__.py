"""Mass imputation: a convenience sample's outcomes, drawn for a reference survey."""
