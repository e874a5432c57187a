"""Reads and walks the training corpora: passages by known writers, and PAN's problems."""
