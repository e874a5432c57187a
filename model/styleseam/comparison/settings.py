"""What may be asked for. The command's help reads this, so it imports nothing."""

DISTANCES = {"cosine": "Cosine Delta", "burrows": "Burrows's Delta", "style": "the style encoder"}
# Cosine Delta gained until about 300 words on the training genres' held-out writers, and Burrows's did not lose.
DISTANCE, WORDS = "cosine", 300
MOST_WORDS = 5_000
LEAST_TEXTS, MOST_TEXTS = 3, 2_000  # z-scores over two texts are the same whatever they say
RESAMPLINGS = 100
