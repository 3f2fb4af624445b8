"""From a survey's files to its respondents."""
