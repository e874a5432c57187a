"""The forms of the corpus page, whose methods work in any language.

A setting has the name of the library's option. Left empty, it has the library's default.
"""

from collections.abc import Mapping
from dataclasses import replace

from styleseam.app.forms.authorship import QUESTIONED_TEXT
from styleseam.app.forms.parts import Example, Field, Form, Holds, Setting
from styleseam.comparison import settings

LONGEST_SAMPLE = 1_000_000  # words
SAMPLE_BOUNDS = (settings.LEAST_SAMPLE, LONGEST_SAMPLE)
LAYOUT = (
    "Authors are taken from subfolders, or from names like Author_Title. A CSV with the columns "
    "author and text will do too."
)


def _capitalised(names: Mapping[str, str]) -> dict[str, str]:
    return {key: name[0].upper() + name[1:] for key, name in names.items()}


DELTA = Setting("distance", "Distance", "", settings.DISTANCE, _capitalised(settings.DELTAS))
FEATURES = Setting(
    "features", "What to count", "", "words", {"words": "Words", "characters": "Character 4-grams"}
)
CANDIDATE_FEATURES = replace(FEATURES, default="characters")
WORDS = Setting(
    "words",
    "How many to count",
    "The most frequent come first. Leave it empty for the usual number.",
    bounds=(2, settings.MOST_WORDS),
)
CULLING = Setting(
    "culling",
    "Culling",
    "Count only what occurs in at least this percentage of the texts.",
    default="0",
    bounds=(0, 100),
)
SAMPLE = Setting(
    "sample",
    "Length of a sample",
    "In words. Leave it empty to fit it to the texts.",
    bounds=SAMPLE_BOUNDS,
)
CANDIDATES = Field(
    "corpus",
    Holds.CORPUS,
    "The candidates' texts",
    LAYOUT,
    missing="Choose texts by the candidates.",
)

MAP = Form(
    "map",
    "Map a corpus",
    "See which texts are alike, in any language.",
    "Draw the map",
    fields=(
        Field(
            "corpus",
            Holds.CORPUS,
            "The corpus",
            f"Three texts or more. {LAYOUT}",
            missing="Choose three texts or more.",
        ),
        Field(
            "questioned",
            Holds.CORPUS,
            "Texts whose author is sought",
            "They are placed on the map beside the others.",
        ),
    ),
    settings=(
        replace(
            DELTA,
            hint="The style encoder is for English only.",
            choices=_capitalised(settings.DISTANCES),
        ),
        FEATURES,
        replace(WORDS, hint="The most frequent come first.", default=str(settings.WORDS)),
        Setting(
            "consensus",
            "Consensus tree, up to",
            "Give a larger number to count, such as 1000, for a tree of what all the steps up to "
            "it agree on.",
            bounds=(3, settings.MOST_WORDS),
        ),
        CULLING,
        replace(SAMPLE, hint="In words. Leave it empty to compare whole texts."),
    ),
    examples=(
        Example(
            "nine essays",
            {"corpus": ("Earlier essays",), "questioned": ("Essay 3/Ann Example.txt",)},
            {"words": "50", "consensus": "300"},
        ),
    ),
)
ROLLING = Form(
    "rolling",
    "Follow the authors along a text",
    "Rolling Delta gives the nearest candidate in each stretch of a long text, in any language.",
    "Follow the text",
    fields=(QUESTIONED_TEXT, CANDIDATES),
    settings=(
        Setting(
            "window",
            "Length of a window",
            f"In words. Leave it empty for {settings.WINDOW:,}, or half of a shorter text.",
            bounds=SAMPLE_BOUNDS,
        ),
        Setting(
            "step",
            "Step",
            "In words. Leave it empty for a tenth of the window.",
            bounds=(1, LONGEST_SAMPLE),
        ),
        DELTA,
        CANDIDATE_FEATURES,
        WORDS,
        CULLING,
    ),
    examples=(
        Example(
            "an essay with a borrowed passage",
            {"text": ("Essay 3/Cy Example.txt",), "corpus": ("Earlier essays",)},
            {"window": "70"},
        ),
    ),
)
CONTRAST = Form(
    "contrast",
    "Contrast two sets of texts",
    "Zeta finds the words that each set prefers and avoids, in any language.",
    "Contrast the sets",
    fields=(
        Field(
            "first",
            Holds.CORPUS,
            "The first set",
            "A folder or a .zip gives the set its name.",
            missing="Choose one text or more.",
        ),
        Field("second", Holds.CORPUS, "The second set", "", missing="Choose one text or more."),
        Field(
            "questioned",
            Holds.CORPUS,
            "Texts whose author is sought",
            "They are placed between the two sets.",
        ),
    ),
    settings=(
        Setting("zeta", "Rank the words by", "", settings.ZETA, settings.ZETAS),
        SAMPLE,
        FEATURES,
        CULLING,
    ),
    examples=(
        Example(
            "two pupils",
            {
                "first": ("Earlier essays/Ann Example",),
                "second": ("Earlier essays/Bo Example",),
                "questioned": ("Essay 3/Bo Example.txt",),
            },
        ),
    ),
)
IMPOSTERS = Form(
    "imposters",
    "Is it this candidate at all?",
    "General Imposters sets each candidate against other writers, in any language.",
    "Test the candidates",
    fields=(
        QUESTIONED_TEXT,
        CANDIDATES,
        Field(
            "imposters",
            Holds.CORPUS,
            "Imposters",
            "Texts by further writers of the same kind. With these, one candidate is enough.",
        ),
    ),
    settings=(SAMPLE, DELTA, CANDIDATE_FEATURES, WORDS, CULLING),
    examples=(
        Example(
            "four candidates", {"text": ("Essay 3/Bo Example.txt",), "corpus": ("Earlier essays",)}
        ),
    ),
)
