"""Answers as an index would without some of its texts, but does not build that index."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.attribution import records
from styleseam.attribution.discriminant import directions, scores
from styleseam.attribution.model import IndexModel, Ngrams
from styleseam.attribution.records import TextRecord
from styleseam.attribution.scatter import Scatter, ridge_for


@dataclass(frozen=True)
class Answer:
    """The probability of each of an index's authors, and that of none."""

    probabilities: np.ndarray
    none: float


@dataclass(frozen=True)
class _Solver:
    """The scatter with one ridge, and the authors' targets times its inverse."""

    scatter: Scatter
    solved: np.ndarray


class LeaveOut:
    """Takes all the arrays of an index. A text is known by its place in the array of digests."""

    def __init__(self, model: IndexModel, arrays: Mapping[str, np.ndarray]) -> None:
        self._model = model
        self._arrays = arrays
        self._counts = arrays["counts"]
        self._author_of = np.repeat(np.arange(len(self._counts)), self._counts)
        sizes = records.split(arrays["record_sizes"], self._counts)
        self._records = [
            record
            for author, own in enumerate(sizes)
            for record in records.split(arrays[f"records.{author}"], own)
        ]
        self._solvers: dict[float, _Solver] = {}

    def answer(self, texts: Sequence[str], omitted: Sequence[Sequence[int]]) -> list[Answer]:
        """Answers each plain text without its `omitted` texts, which leave every author one."""
        needed = sorted({place for places in omitted for place in places})
        known = {place: TextRecord.from_bytes(self._records[place].tobytes()) for place in needed}
        asked = [self._model.measure(text) for text in texts]
        ngram_scores: Sequence[np.ndarray | None] = [None] * len(texts)
        if self._model.ngrams:
            ngram_scores = self._ngram_scores(self._model.ngrams, asked, omitted, known)
        answers = []
        for question, places, own_scores in zip(asked, omitted, ngram_scores, strict=True):
            profiles = self._arrays["profiles"].copy()
            for place in places:
                profiles[self._author_of[place]] -= known[place].profile
            probabilities, none = self._model.weigh(question.profile[None], profiles, own_scores)
            answers.append(Answer(probabilities[0], float(none[0])))
        return answers

    def _ngram_scores(
        self,
        ngrams: Ngrams,
        asked: Sequence[TextRecord],
        omitted: Sequence[Sequence[int]],
        known: Mapping[int, TextRecord],
    ) -> list[np.ndarray]:
        features = ngrams.features
        vectors = {
            place: features.weighted(record.frequencies) - features.centre
            for place, record in known.items()
        }
        solved_vectors: dict[float, dict[int, np.ndarray]] = {}
        found = []
        for question, places in zip(asked, omitted, strict=True):
            ridge, solver = self._solver(ngrams, places)
            if ridge not in solved_vectors:  # all at once, which takes little longer than one
                solved = solver.scatter.solve(np.array(list(vectors.values())))
                solved_vectors[ridge] = dict(zip(vectors, solved, strict=True))
            targets = self._arrays["means"] - features.centre
            arrays = self._directions(
                targets, solver.solved.copy(), places, vectors, solved_vectors[ridge]
            )
            found.append(
                scores(features.weighted(question.frequencies)[None] - features.centre, arrays)
            )
        return found

    def _solver(self, ngrams: Ngrams, places: Sequence[int]) -> tuple[float, _Solver]:
        """Returns the ridge of the index without these texts, and a solver that has it."""
        rows = int(self._arrays["rows"].item())
        size = len(ngrams.features.centre)
        ridge = ridge_for(ngrams.ridge, rows - len(places), size)
        if ridge not in self._solvers:
            scatter = Scatter(size, ngrams.ridge, self._arrays, len(places))
            scatter.finish()
            solved = self._arrays["solved"]
            if ridge != ridge_for(ngrams.ridge, rows, size):
                solved = scatter.solve(self._arrays["means"] - ngrams.features.centre)
            self._solvers[ridge] = _Solver(scatter, solved)
        return ridge, self._solvers[ridge]

    def _directions(
        self,
        targets: np.ndarray,
        solved: np.ndarray,
        places: Sequence[int],
        vectors: Mapping[int, np.ndarray],
        solved_vectors: Mapping[int, np.ndarray],
    ) -> dict[str, np.ndarray]:
        """Undoes Welford's update for each text, in `targets` and `solved`.

        Each text takes a row out of the scatter, which Woodbury's identity allows for.
        """
        counts = self._counts.tolist()
        rows = []
        solved_rows = []
        for place in places:
            author = self._author_of[place]
            counts[author] -= 1
            others = counts[author]
            step = vectors[place] - targets[author]
            solved_step = solved_vectors[place] - solved[author]
            targets[author] -= step / others
            solved[author] -= solved_step / others
            scale = (1 + 1 / others) ** 0.5
            rows.append(scale * step)
            solved_rows.append(scale * solved_step)
        taken = np.array(rows)
        solved_taken = np.array(solved_rows)
        inner = np.eye(len(rows), dtype=np.float32) - taken @ solved_taken.T
        solved += np.linalg.solve(inner, taken @ solved.T).T @ solved_taken
        return directions(targets, solved)
