"""The methods' options and limits. The commands' help reads them, so nothing is imported."""

DELTAS = {
    "cosine": "Cosine Delta",
    "burrows": "Burrows's Delta",
    "eder": "Eder's Delta",
    "minmax": "the min-max distance",
}
DISTANCES = DELTAS | {"style": "the style encoder"}
DISTANCE = "cosine"
ZETAS = {"craig": "Craig's Zeta", "eder": "Eder's Zeta"}
ZETA = "craig"

NGRAMS = {"words": 1, "characters": 4}  # each kind of feature, and its usual length
LONGEST_NGRAM = 10
# On the training genres' held-out writers, Cosine Delta gained until about 300 words, and
# Burrows's Delta did not lose.
WORDS = 300
# How many character n-grams `rolling` and `imposters` count. This was chosen on Spanish novels.
CHARACTERS = "1000-5000:1000"
MOST_WORDS = 5_000
MOST_SIZES = 50  # in a range of most frequent features

LEAST_TEXTS = 3  # z-scores over two texts are the same whatever they say
MOST_TEXTS = 2_000
RESAMPLINGS = 100

LEAST_SAMPLE = 10  # words
WINDOW = 2_000  # words
STEPS_IN_A_WINDOW = 10
MOST_WINDOWS = 20_000
MARKERS = 200  # of each set in a contrast
