"""Communities: finding them, with or without k, and saying what they are."""
