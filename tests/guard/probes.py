"""Puts the stored questions to the stored models, through the public interface."""

import dataclasses
import json
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from styleseam import AuthorIndex, ChangeDetector, Verifier
from tests.card import Card

STORED = Path(__file__).parents[1] / "fixtures" / "format-1"
ARCHIVE = STORED / "probes.zip"
ARCHIVE_2 = STORED.with_name("format-2") / "probes.zip"
WORDED = {
    "warnings",
    "reasons",
    "habits",
    "shared_habits",
    "differing_habits",
}  # not recorded: their wording is free


def questions_in(archive):
    return json.loads(zipfile.Path(archive, "questions.json").read_bytes())


QUESTIONS = questions_in(ARCHIVE)


class Models:
    """An unpacked probes.zip."""

    def __init__(self, folder, archive=ARCHIVE):
        shutil.unpack_archive(archive, folder)
        self.folder, self._loaded = folder, {}

    def ask(self, question, device):
        """As JSON would give it."""
        if question["method"] == "attribute_many":
            model = self._index(question["model"], question["enrol"], question["remove"])
        else:
            kind = Verifier if question["method"] == "verify_many" else ChangeDetector
            model = self._load(kind, question["model"], device)
        options = dict(question["options"])
        if "index" in options:
            options["index"] = AuthorIndex(self.folder / options["index"])
        results = getattr(model, question["method"])(question["inputs"], **options)
        return json.loads(json.dumps([dataclasses.asdict(result) for result in results]))

    def ask_in_float32(self, question):
        """On a pretend card, because the CPU path's int8 rounding differs between processors."""
        with Card().installed():
            return self.ask(question, "cuda")

    def _load(self, kind, name, device):
        if (name, device) not in self._loaded:
            where = {"backbone": self.folder / "backbone", "device": device, "threads": 1}
            self._loaded[name, device] = kind.load(self.folder / name, **where)
        return self._loaded[name, device]

    def _index(self, name, enrol, remove):
        """A copy of a stored index, or a new one from stored features."""
        source, path = self.folder / name, self.folder / "scratch.index"
        path.unlink(missing_ok=True)
        index = (
            AuthorIndex(path, model=source)
            if source.is_dir()
            else AuthorIndex(shutil.copy(source, path))
        )
        if enrol:
            index.add(map(tuple, enrol))
        if remove:
            index.remove(*remove)
        return index


def differences(given, stored, tolerance, place=""):
    """Yields where `given` departs from `stored`.

    A result may have gained fields, but a mapping of experts may not.
    """
    if isinstance(stored, dict) and isinstance(given, dict):
        for key in given.keys() | stored.keys() if place.endswith(".experts") else stored:
            yield from differences(
                given.get(key, "absent"), stored.get(key, "absent"), tolerance, f"{place}.{key}"
            )
    elif isinstance(stored, list) and isinstance(given, list) and len(given) == len(stored):
        for number, pair in enumerate(zip(given, stored, strict=True)):
            yield from differences(*pair, tolerance, f"{place}[{number}]")
    elif type(given) is not type(stored) or not (
        abs(given - stored) <= tolerance if isinstance(stored, float) else given == stored
    ):
        yield f"{place}: {given!r:.80}, and was {stored!r:.80}"


def record(path):
    """Answers the questions that have no answers yet."""
    questions = questions_in(path)
    with tempfile.TemporaryDirectory() as name:
        models = Models(Path(name), path)
        for question in questions.values():
            if "answers" not in question:
                question["answers"] = json.loads(
                    json.dumps(models.ask_in_float32(question)),
                    parse_float=lambda text: round(float(text), 7),
                    object_hook=lambda fields: {
                        name: value for name, value in fields.items() if name not in WORDED
                    },
                )
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()} | {
            "questions.json": json.dumps(questions)
        }
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 9)


if __name__ == "__main__":
    record(Path(sys.argv[1]))
