"""From the result tables to reports/ and restricted/."""
