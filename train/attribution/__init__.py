"""The index's features, and the paper's benchmark of incremental learners."""
