"""Which known author wrote a text: a linear discriminant, kept as sums."""
