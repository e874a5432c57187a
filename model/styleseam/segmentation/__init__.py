"""Finds the passages of an ordinary document that someone else wrote."""
