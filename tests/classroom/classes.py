"""Writes small classes for the tests."""

import random
import zipfile

from styleseam.classroom.opening import open_class
from styleseam.classroom.survey import survey
from styleseam.model.loader import Model
from styleseam.segmentation.question import Question
from tests.formats.reading import CASES
from tests.synthetic import passage


def essay(writer, seed):
    rng = random.Random(f"{writer} {seed}")
    return "\n\n".join(passage(writer, rng, 6) for _ in range(7))


def write(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def pack(path, texts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in texts.items():
            archive.writestr(name, text)
    return path


def prose(name):
    return (CASES / "others/text" / f"{name}.txt").read_text().strip()


def inserted(text, passage):
    paragraphs = text.split("\n\n")
    return "\n\n".join([*paragraphs[:3], passage, *paragraphs[3:]])


def surveyed(folder, now, earlier=None, **options):
    known = [write(folder / "earlier", earlier)] if earlier else []
    roll = open_class(write(folder / "now", now), known)
    return survey(roll, Model.load(threads=1), Question(fast=True, **options))


def by_writer(result):
    return {row.submission.writer: row for row in result.rows}
