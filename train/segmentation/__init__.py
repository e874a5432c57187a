"""Trains the boundary expert, and calibrates the segmenter."""
