"""Counted features of text, shared by the three jobs."""
