"""Writes small classes for the tests."""

import random
import zipfile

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
