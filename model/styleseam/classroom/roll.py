"""The files of a class, and whose each one is. No text is read here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from styleseam.classroom.files import File


@dataclass(frozen=True)
class Work:
    """A file that was handed in, now or earlier.

    `label` is the name on it. `writer` is the pupil whose it is taken to be, or None for earlier
    work that is not used. `candidates` are pupils whose it may be. Where there are both, the names
    differ a little, and the match should be checked.
    """

    file: File
    label: str
    writer: str | None
    candidates: tuple[str, ...] = ()


@dataclass(frozen=True)
class Ignored:
    """A file that is nobody's work, such as a receipt. `reason` says what it is."""

    file: File
    reason: str


@dataclass(frozen=True)
class Roll:
    """A class: its submissions, its earlier work, and who is taken to have written each.

    `known` says whether earlier work was given. `faults` name the folders that could not be listed.
    """

    title: str
    submissions: tuple[Work, ...]
    earlier: tuple[Work, ...] = ()
    ignored: tuple[Ignored, ...] = ()
    known: bool = False
    faults: tuple[str, ...] = ()

    @property
    def writers(self) -> list[str]:
        """Lists the pupils who handed something in."""
        return list(dict.fromkeys(work.writer for work in self.submissions if work.writer))

    @property
    def unused(self) -> list[Work]:
        """Lists the earlier work that is no pupil's."""
        writers = set(self.writers)
        return [work for work in self.earlier if work.writer not in writers]

    def earlier_of(self, writer: str) -> list[Work]:
        """Lists a pupil's earlier work."""
        return [work for work in self.earlier if work.writer == writer]

    def doubts(self, writer: str) -> list[str]:
        """Says what should be checked about a pupil's earlier work. It may name other people."""
        possible = [work for work in self.earlier if writer in work.candidates]
        doubts = []
        if loose := _labels([work for work in possible if work.writer]):
            doubts.append(
                f"earlier work under the name {' and '.join(loose)} is taken to be this pupil's; "
                "check that it is"
            )
        contested = [work for work in possible if not work.writer and len(work.candidates) > 1]
        for label, rivals in {work.label: work.candidates for work in contested}.items():
            doubts.append(
                f"earlier work under the name {label} fits {' and '.join(rivals[:5])}, "
                "so it is not used; give it a fuller name"
            )
        partial = _labels([w for w in possible if not w.writer and len(w.candidates) == 1])
        if len(partial) > 1:
            doubts.append(
                f"its name fits {' and '.join(partial[:5])}, so the earlier work of neither is "
                "used; give it a fuller name"
            )
        elif partial:
            doubts.append(
                f"earlier work under the name {partial[0]} may be another person's, so it is not "
                "used; if it is this pupil's, give both the same name"
            )
        return doubts

    def assign(self, work: Work, writer: str | None) -> "Roll":
        """Returns the roll with a submission or an earlier file given to `writer`.

        With None, the file is not used. Earlier work goes by the writer's name, so it does not
        follow a submission that is given to another pupil.
        """

        def corrected(works: Sequence[Work]) -> tuple[Work, ...]:
            settled = replace(work, writer=writer, candidates=())
            return tuple(settled if each.file == work.file else each for each in works)

        return replace(
            self, submissions=corrected(self.submissions), earlier=corrected(self.earlier)
        )


def _labels(works: Sequence[Work]) -> list[str]:
    return sorted({work.label for work in works})
