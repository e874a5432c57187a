"""Trains the expert for problems whose sentences are out of story order."""
