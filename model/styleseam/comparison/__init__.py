"""Distances, clusters and maps of a corpus."""
