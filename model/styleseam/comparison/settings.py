"""The options and limits of a comparison. The command's help reads them, so nothing is imported."""

DISTANCES = {"cosine": "Cosine Delta", "burrows": "Burrows's Delta", "style": "the style encoder"}
DISTANCE = "cosine"
# On the training genres' held-out writers, Cosine Delta gained until about 300 words, and
# Burrows's Delta did not lose.
WORDS = 300
MOST_WORDS = 5_000
LEAST_TEXTS = 3  # z-scores over two texts are the same whatever they say
MOST_TEXTS = 2_000
RESAMPLINGS = 100
