"""Measures how often evidence misleads, on held-out writers."""
