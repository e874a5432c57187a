"""The four answers that a question about a document can get."""

FOUND = "found"
NONE_FOUND = "none found"
INCONCLUSIVE = "inconclusive"
NOT_JUDGED = "not judged"
