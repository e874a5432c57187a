"""Shows an analysis to a reader."""
