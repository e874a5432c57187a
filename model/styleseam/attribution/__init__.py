"""Says which known author wrote a text, by style profiles, Delta and a discriminant on n-grams."""
