import random
import unicodedata

import pytest

from styleseam.stylometry.tokens import plain


@pytest.mark.parametrize("seed", range(30))
def test_long_runs_of_combining_marks_get_their_normal_form(seed):
    rng = random.Random(seed)
    marks = "\u0301\u0316\u0323\u0327\u0344\u0345\u0f73\uff9e"
    others = "aéᾂか\u1100\u1161ﬁ"
    text = "".join(
        rng.choice(others) + "".join(rng.choices(marks, k=rng.choice([0, 1, 70, 200])))
        for _ in range(9)
    )
    assert plain(text) == unicodedata.normalize("NFKC", text)
