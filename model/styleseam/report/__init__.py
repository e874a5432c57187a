"""Results in plain words, for the terminal and as pages."""
