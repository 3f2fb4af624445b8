"""Results turned into one document, and written as HTML, PDF, Excel and CSV."""
