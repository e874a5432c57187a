"""Tells whether a machine wrote a document, or a passage of it."""
