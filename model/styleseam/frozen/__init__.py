"""Runs the parts of the frozen recipe, which the first release trained and nothing can convert.

Their answers must never change. Only `assembly` imports this package, and `tests/guard` holds it.
"""
