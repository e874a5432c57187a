"""A whole class at once: each submission, against its writer's earlier work and against the others."""
