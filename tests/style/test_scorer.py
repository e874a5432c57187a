import numpy as np
import pytest

from styleseam.style.background import Background
from styleseam.style.calibration import Calibration, design, log10_ratios
from styleseam.style.encoder import Embedding
from styleseam.style.scorer import Scorer

SIZE = 200
UNFITTED = Calibration(np.zeros(0))
SCORER = Scorer(
    Background(np.zeros((1, SIZE)), np.zeros((1, SIZE)), np.zeros(1)), SIZE, UNFITTED, UNFITTED
)


def text(rng, mean, chunks=8):
    return Embedding.of_chunks(
        np.full(chunks, 85), 85 * mean + rng.normal(size=(chunks, SIZE)) * 85**0.5
    )


def test_strangers_do_not_look_alike_just_because_their_genre_is_far_from_the_centre():
    rng = np.random.default_rng(0)
    genre, first, second = rng.normal(size=(3, SIZE)) * [[3], [0.1], [0.1]]
    known = text(rng, genre + first)
    own, stranger = (
        SCORER.measures(known, text(rng, genre + writer)) for writer in (first, second)
    )
    assert own[0] > 0.5 > 0.1 > stranger[0]  # a plain cosine would be over 0.99 for both
    assert own[1] > stranger[1] + 1
    assert SCORER.remoteness(known, text(rng, genre + second)) == 1
    assert SCORER.remoteness(text(rng, first / 2), text(rng, second / 2)) == 0


def test_a_steady_writers_texts_leave_less_room_than_an_unsteady_ones():
    rng = np.random.default_rng(0)

    def room(spread):
        texts = [text(rng, rng.normal(size=SIZE) * spread) for _ in range(8)]
        return SCORER.measures(sum(texts[1:-1], texts[0]), texts[-1])[2]

    assert room(0) < 0 < room(0.1)
    assert SCORER.measures(text(rng, 0), text(rng, 0))[2] == 0


def test_lengths_are_shared_between_neighbouring_knots():
    lengths = np.array([[5, 5], [2000**0.5] * 2, [250, 250], [9000, 9000]])
    expected = [[1, 0, 0, 0, 0], [0.5, 0.5, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 0, 1]]
    np.testing.assert_allclose(design(np.ones((4, 1)), lengths)[:, :, 0], expected, atol=1e-9)


@pytest.mark.parametrize(("tokens", "largest"), [(0, 0), (35, 0.3), (5000, 3)])
def test_no_logit_proves_more_than_the_shorter_text_can(tokens, largest):
    ratios = log10_ratios(np.array([-1e6, 1e6]), np.full((2, 2), [tokens, 9000]))
    assert ratios == pytest.approx([-largest, largest])
