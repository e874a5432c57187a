"""Problems whose sentences are out of story order, as at PAN 2026: only likeness can tell the authors apart."""
