"""Settings and sheets, checked and joined into one study."""
