"""Adds the everyday expert to a change detector."""
