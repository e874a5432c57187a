"""Text to embeddings that cannot see the subject, and embeddings to a likelihood ratio. Needs numpy alone."""
