"""Embeddings of style that cannot see the subject, and their scoring. Both need numpy alone."""
