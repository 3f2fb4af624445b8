"""Evidence and experts combined into a consensus, ratings, trends and national totals."""
