"""What runs in a worker process. The server imports none of it, and so never loads a model."""
