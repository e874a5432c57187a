"""Trains the change detector."""
