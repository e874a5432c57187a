"""Files to dataclasses and back."""
