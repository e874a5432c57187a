"""Trains the style encoder, and calibrates its scorer."""
