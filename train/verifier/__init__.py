"""Trains the verifier."""
