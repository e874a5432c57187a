"""What only format-1 model folders need. It is frozen, and only the loaders import it; `tests/guard` holds it still."""
