"""The classical methods, which count frequent features and so read any language."""
