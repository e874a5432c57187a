"""The readers and writers of files, which know nothing of models."""
