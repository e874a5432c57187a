"""Finds where the author changes."""
