"""The promises to users. A line may be added to `public.txt`; none may change or go. The same holds for fixtures."""

import dataclasses
import inspect
import json
import shutil
from pathlib import Path

import click
import pytest

import styleseam
from pan_eval.__main__ import main as pan_eval
from styleseam import AuthorIndex, ChangeDetector, Verifier
from styleseam.cli import main
from train.__main__ import main as train

FIXTURES = Path(__file__).parent / "fixtures"
STORED = FIXTURES / "format-1"


def options(name, command):
    if isinstance(command, click.Group):
        return [line for word, each in command.commands.items() for line in options(f"{name} {word}", each)]
    return [f"{name} {flag}" for option in command.params for flag in option.opts + option.secondary_opts]


def parameters(name, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        default = "" if each.default is each.empty else f"={each.default!r}"
        yield f"{name}({'keyword' if each.kind is each.KEYWORD_ONLY else place}: {each.name}{default})"


def surface():
    lines = [*options("styleseam", main), *options("pan_eval", pan_eval), *options("train", train)]
    for name in styleseam.__all__:
        kind = getattr(styleseam, name)
        lines.append(name)
        if dataclasses.is_dataclass(kind):
            lines += [f"{name}.{field.name}" for field in dataclasses.fields(kind)]
        for method in vars(kind):
            if callable(getattr(kind, method)) and (method[0] != "_" or (kind, method) == (AuthorIndex, "__init__")):
                lines += parameters(f"{name}.{method}", getattr(kind, method))
    return sorted(lines)


def test_the_public_surface_is_as_written_down():
    assert surface() == (FIXTURES / "public.txt").read_text().splitlines()


def test_json_keys_are_the_results_fields(run, tiny_everyday, tiny_verifier, tmp_path):
    def keys(*arguments):
        return set(json.loads(run(main, *arguments).stdout.splitlines()[0]))

    def fields(kind):
        return {field.name for field in dataclasses.fields(kind)}

    text, index = tmp_path / "a.jsonl", STORED / "authors.index"
    text.write_text('{"id": 1, "text": "Some words."}')
    plain = shutil.copy(text, tmp_path / "a.txt")
    assert keys("analyze", plain, "--json", "--model", tiny_everyday) == {"file"} | fields(styleseam.Analysis)
    assert keys("analyze", text, "--model", tiny_everyday) == {"id", "digest", "text"} ^ fields(styleseam.Analysis)
    assert keys("verify", plain, plain, "--json", "--model", tiny_verifier) == fields(styleseam.Verification)
    assert keys("attribute", index, plain, "--json") == {"file"} | fields(styleseam.Attribution)
    assert keys("authors", "list", index, "--json") == {"author", "texts"}


def stored_answers(units, prose, scratch):
    """From every kind of thing that format 1 stores."""
    where = {"backbone": STORED / "backbone", "device": "cpu"}
    detector, sides = ChangeDetector.load(STORED / "changes", **where), (units[:6], units[6:])
    index = AuthorIndex(shutil.copy(STORED / "authors.index", scratch / "old"))
    index.add([("new", units[0])])
    fresh = AuthorIndex(scratch / "new", model=STORED / "features")
    fresh.add([("a", units[0]), ("b", units[-1])])
    return {
        **{str(level): detector.predict(units, level=level).probabilities for level in (None, "hard")},
        "everyday": [boundary.probability for boundary in detector.analyze(prose).boundaries],
        "paper": ChangeDetector.load(STORED / "changes-paper", device="cpu").predict(units).probabilities,
        "verifiers": [
            Verifier.load(STORED / name, **where).verify(*sides).probability for name in ("verifier", "verifier-paper")
        ],
        "texts": list(index.authors().values()),
        "indexes": [c.probability for each in (index, fresh) for c in each.attribute(units[1]).candidates],
    }


def test_format_1_opens_and_gives_the_answers_that_it_gave(tmp_path):
    recorded = json.loads((STORED / "answers.json").read_text())
    answers = stored_answers(recorded.pop("units"), recorded.pop("prose"), tmp_path)
    assert answers.keys() == recorded.keys()
    for name, values in recorded.items():
        assert list(answers[name]) == pytest.approx(values, abs=0.05), name  # int8 rounds differently on other CPUs
