"""Sets each submission of a class against its writer's earlier work, and against the others.

`opening.open_class` gives a `Roll` of who wrote which file, and `survey.survey` runs that.
"""
