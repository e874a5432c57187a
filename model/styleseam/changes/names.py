"""The names of the two experts that are not for a level of PAN's Reddit problems."""

EVERYDAY = "everyday"
SHUFFLED = "shuffled"
