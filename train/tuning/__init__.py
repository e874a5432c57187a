"""Tunes a model on a user's own problems, and keeps the result only if it is better."""
