"""Solves problems whose sentences are out of story order, as at PAN 2026, by likeness alone."""
