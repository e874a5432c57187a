"""Tells whether one author wrote two texts."""
