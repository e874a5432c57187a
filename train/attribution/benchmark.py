"""Runs a method over the sessions, and scores it after each on every author so far."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from styleseam import atomic
from styleseam.attribution.index import AuthorIndex
from styleseam.threads import limited
from train.attribution import methods
from train.attribution.learner import Learner, Settings
from train.attribution.sessions import Session, Texts, merged
from train.card import table
from train.plots import plot
from train.workspace import Workspace


@dataclass(frozen=True)
class Result:
    """A method's accuracy after each session, in percent. A closed world has only one session."""

    accuracies: list[float]

    def summary(self) -> dict[str, list[float] | float | None]:
        """Adds the paper's performance drop (PD) and average accuracy (AvgA)."""
        several = len(self.accuracies) > 1
        return {
            "accuracies": self.accuracies,
            "PD": self.accuracies[0] - self.accuracies[-1] if several else None,
            "AvgA": float(np.mean(self.accuracies)) if several else None,
        }


def run(name: str, sessions: Sequence[Session], settings: Settings, space: Workspace) -> Result:
    """Scores the method of this name. A finished result is read back from the work folder."""
    if name.lower() == methods.INDEX:
        return Result(_index(sessions, space))
    method = methods.parse(name)
    if name.lower().endswith(methods.CLOSED_WORLD):
        sessions = [merged(sessions)]
    source = space.file("sessions", sessions, settings, space.seed)
    saved = space.file("result", source, method).with_suffix(".json")
    if not saved.exists():
        # The first session is the same for every method, so it is trained once.
        first = space.file("session-0", source, method.style)
        later = [
            space.file(f"session-{number}", source, method) for number in range(1, len(sessions))
        ]
        learner = Learner(method, sessions[0], settings, space)
        accuracies = []
        for number, checkpoint in enumerate([first, *later]):
            learner.learn(sessions[number], checkpoint)
            accuracies.append(100 * learner.accuracy(tests(sessions[: number + 1])))
        atomic.write_text(saved, json.dumps(accuracies))
        for checkpoint in later:  # Each holds a whole backbone.
            checkpoint.unlink()
    return Result(json.loads(saved.read_bytes()))


def tests(sessions: Sequence[Session]) -> Texts:
    """Returns the test texts of all these sessions."""
    return [pair for session in sessions for pair in session.test]


def index_accuracy(index: AuthorIndex, texts: Texts) -> float:
    """Returns the percentage of texts whose author the index names first."""
    answers = index.attribute_many((text for _, text in texts), top=1)
    right = [
        answer.candidates[0].author == author
        for answer, (author, _) in zip(answers, texts, strict=True)
    ]
    return 100 * float(np.mean(right))


def _index(sessions: Sequence[Session], space: Workspace) -> list[float]:
    """Enrols each session in an author index, and returns its accuracy after each."""
    with tempfile.TemporaryDirectory(dir=space.output) as folder, limited(space.threads):
        index = AuthorIndex(Path(folder, "index"))
        accuracies = []
        for number, session in enumerate(sessions):
            index.add(session.everything)
            accuracies.append(index_accuracy(index, tests(sessions[: number + 1])))
        return accuracies


def as_table(results: dict[str, Result], sessions: int) -> str:
    """Returns a Markdown table. A closed world's accuracy stands under the last session."""
    rows = []
    for name, result in results.items():
        summary = result.summary()
        skipped = [None for _ in range(sessions - len(result.accuracies))]
        values = [*skipped, *result.accuracies, summary["PD"], summary["AvgA"]]
        rows.append([name, *("" if value is None else f"{value:.1f}" for value in values)])
    return table(["Accuracy, %", *(f"s{number}" for number in range(sessions)), "PD", "AvgA"], rows)


def draw(path: Path, results: dict[str, Result], sessions: int) -> None:
    """Plots each method's accuracy by session."""
    with plot(path, "Session", "Accuracy on every author so far, %") as axes:
        for number, (name, result) in enumerate(results.items()):
            places = range(sessions - len(result.accuracies), sessions)
            marker = "os^"[number // 10 % 3]  # The colours repeat after ten lines.
            axes.plot(places, result.accuracies, marker=marker, label=name)
        axes.set_xticks(range(sessions))
        axes.legend(fontsize=8, loc="upper left", bbox_to_anchor=(1, 1))
