"""Sets each submission of a class against its writer's earlier work, and against the others."""
