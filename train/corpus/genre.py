"""One genre's passages, indexed so that a stranger's on the same subject can be found."""

import random
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from train.corpus.writers import Writer, WriterPassage, by_topic, passages_of

CANDIDATES = 200  # passages, among which the nearest in subject is taken


class Genre:
    """One genre's writers, and who else has written on the subject of each passage."""

    def __init__(self, writers: Sequence[Writer]) -> None:
        self.name = writers[0].genre
        self.writers = writers
        self.passages = passages_of(writers)
        self._rows = {
            (passage.writer.name, passage.number): row for row, passage in enumerate(self.passages)
        }
        self._on_topic = by_topic([passage.topic] for passage in self.passages)
        vectorizer = TfidfVectorizer(stop_words="english", sublinear_tf=True, dtype=np.float32)
        self._subjects = vectorizer.fit_transform([passage.text for passage in self.passages])

    def stranger(self, passage: WriterPassage, rng: random.Random) -> WriterPassage:
        """Draws someone else's passage on the same topic or, if there is none, on a like subject.

        The genre must have two writers or more.
        """
        if passage.topic:
            rows = self._by_others(self._on_topic[passage.topic], passage.writer)
            if rows:
                return self.passages[rng.choice(rows)]
        return self._nearest_in_subject(passage, rng)

    def _nearest_in_subject(self, passage: WriterPassage, rng: random.Random) -> WriterPassage:
        rows: list[int] = []
        while not rows:
            drawn = rng.sample(range(len(self.passages)), min(CANDIDATES, len(self.passages)))
            rows = self._by_others(drawn, passage.writer)
        subject = self._subjects[[self._rows[passage.writer.name, passage.number]]]
        cosines = (self._subjects[rows] @ subject.T).toarray()
        return self.passages[rows[int(cosines.argmax())]]

    def _by_others(self, rows: Sequence[int], writer: Writer) -> list[int]:
        return [row for row in rows if self.passages[row].writer is not writer]
