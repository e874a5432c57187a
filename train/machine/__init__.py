"""Trains the part that tells a machine's text from a person's."""
