"""The model: one folder of named parts, and the one loader that opens them."""
