"""Draws the figures of each result, as SVG. matplotlib is slow to import, so import these late."""
