"""Scorers for PAN's tasks. Run them as `python -m pan_eval`."""
