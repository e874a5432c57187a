"""Which known author wrote a text: style profiles, Delta and a discriminant on n-grams, all kept as sums."""
