"""Sets each submission against its writer's earlier work, with the class as the reference."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from styleseam import own_words
from styleseam.classroom.calibration import LEAST_PUPILS, ClassCalibration, Weighed
from styleseam.classroom.likeness import Sample, to_earlier_work
from styleseam.classroom.progress import OnProgress, tracked
from styleseam.classroom.submissions import Submission
from styleseam.own_words import OwnWords
from styleseam.style.encoder import StyleEncoder

LEAST_TOKENS = 60  # in a submission, and in a pupil's earlier work


def judged_prose(text: OwnWords) -> str:
    """Returns a text's own sentences. The name and the date above them are not its style."""
    return " ".join(unit.text for unit in text.split("paragraph").units)


def own_scores(
    submissions: Sequence[Sample], earlier: Sequence[Sequence[Sample]], owners: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the score, and both sides' tokens, of each submission that has earlier work."""
    rows = np.flatnonzero(owners >= 0)
    scores = to_earlier_work(submissions, earlier, owners)[rows, owners[rows]]
    lengths = [
        (submissions[row].tokens, sum(sample.tokens for sample in earlier[owners[row]]))
        for row in rows.tolist()
    ]
    return scores, np.array(lengths)


def against_the_class(
    submissions: Sequence[Submission],
    encoder: StyleEncoder,
    calibration: ClassCalibration,
    on_progress: OnProgress,
) -> dict[str, Weighed]:
    """Weighs each submission that has enough of both sides, by its name.

    It weighs none if too few pupils do.
    """
    by_writer = defaultdict(list)
    for submission in submissions:
        if submission.text:
            by_writer[submission.writer].append(submission)
    if sum(bool(own[0].earlier) for own in by_writer.values()) < LEAST_PUPILS:
        return {}

    names: list[str] = []
    samples: list[Sample] = []
    owners = []
    earlier: list[list[Sample]] = []
    for own in tracked(by_writer.values(), "Comparing", len(by_writer), on_progress):
        known, new = _samples(own, encoder)
        has_enough = new and sum(sample.tokens for sample in known) >= LEAST_TOKENS
        samples += new.values()
        owners += [len(earlier) if has_enough else -1 for _ in new]
        if has_enough:
            names += new
            earlier.append(known)
    if len(earlier) < LEAST_PUPILS:
        return {}
    weighed = calibration.weigh(*own_scores(samples, earlier, np.array(owners)))
    return dict(zip(names, weighed, strict=True))


def _samples(
    own: Sequence[Submission], encoder: StyleEncoder
) -> tuple[list[Sample], dict[str, Sample]]:
    """Measures one pupil's earlier work and submissions, less what the two share."""
    known, texts = own_words.against(
        [work.text for work in own[0].earlier if work.text],
        [submission.text for submission in own if submission.text],
    )
    distinct = sorted(set(map(judged_prose, known)) - {""})
    new = {text.name: Sample.of(encoder, judged_prose(text)) for text in texts}
    return (
        [Sample.of(encoder, prose) for prose in distinct],
        {name: sample for name, sample in new.items() if sample.tokens >= LEAST_TOKENS},
    )
