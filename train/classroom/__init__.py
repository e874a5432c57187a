"""Calibrates what `analyze` says of a class."""
