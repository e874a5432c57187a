"""Measures the shipped models, and writes the figures into docs/results.md."""
