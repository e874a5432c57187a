"""A regular package, so that it wins over the `tests` that one of our dependencies installs."""
