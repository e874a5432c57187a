"""Lists what programs may rely on, with a line for each thing.

`python -m tests.guard.surface NAME` writes today's list down.
"""

import dataclasses
import inspect
import json
import re
import sys
import tempfile
from pathlib import Path

import click
from click.testing import CliRunner

import styleseam
from pan_eval.__main__ import main as pan_eval
from styleseam.cli import main
from tests.guard.probes import QUESTIONS, STORED, Models
from train.__main__ import main as train

RELEASES = STORED.parent / "surface"
NEEDS = " needs "  # the one kind of line that may go, and may not be added to what is released
# These were released, and then removed on purpose. CHANGELOG.md has the upgrade step for each.
WITHDRAWN = {"train everyday --adapt-epochs VALUE"}


def surface(models, scratch):
    commands = {"styleseam": main, "pan_eval": pan_eval, "train": train}
    lines = {line for name, command in commands.items() for line in options(name, command)}
    return lines | {*names(), *outputs(models.folder, scratch)}


def broken(released, today):
    """The lines that a program written against `released` would trip over."""
    gone = {line for line in released - today if NEEDS not in line}
    return sorted(
        gone
        | {line for line in today - released if NEEDS in line and line.split(NEEDS)[0] in released}
    )


def options(name, command):
    yield name
    for word, each in getattr(command, "commands", {}).items():
        yield from options(f"{name} {word}", each)
    for place, argument in enumerate(
        each for each in command.params if isinstance(each, click.Argument)
    ):
        yield f"{name} argument {place}{'...' if argument.nargs < 0 else ''}"
        if argument.required:
            yield f"{name}{NEEDS}argument {place}"
    for option in (each for each in command.params if isinstance(each, click.Option)):
        for flag in option.opts + option.secondary_opts:
            yield f"{name} {flag}{'' if option.is_flag else ' VALUE'}"
            yield from (f"{name} {flag} {choice}" for choice in getattr(option.type, "choices", ()))
        if option.required:
            yield f"{name}{NEEDS}{max(option.opts, key=len)}"


def names():
    for name in styleseam.__all__:
        kind = getattr(styleseam, name)
        yield name
        if dataclasses.is_dataclass(kind) or inspect.isfunction(kind):
            yield from parameters(name, kind)
        for method in vars(kind):
            if method[0] != "_" or (name, method) == ("AuthorIndex", "__init__"):
                yield f"{name}.{method}"
                if inspect.isroutine(getattr(kind, method)):
                    yield from parameters(f"{name}.{method}", getattr(kind, method))


def parameters(name, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        yield f"{name}({'keyword' if each.kind is each.KEYWORD_ONLY else place}: {each.name})"
        if each.default is not each.empty:
            yield f"{name}({each.name}={each.default!r})"
        elif each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield f"{name}{NEEDS}{each.name}"


def keys(value, place):
    if isinstance(value, dict):
        for key, each in value.items():
            yield f"{place}.{key}"
            yield from keys(each, f"{place}.{key}")
    elif isinstance(value, list):
        for each in value:
            yield from keys(each, f"{place}[]")


def outputs(models, scratch):
    """The keys in what each command really prints and writes."""

    def run(command, *arguments):
        result = CliRunner().invoke(
            command, [str(each) for each in arguments], catch_exceptions=False
        )
        assert result.exit_code == 0, result.output
        return result.stdout

    def write(name, *rows):
        path = scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            "\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows),
            encoding="utf-8",
        )
        return path

    def model(name):
        return "--model", models / name, "--backbone", models / "backbone", "--device", "cpu"

    text = QUESTIONS["paragraphs"]["inputs"][0][:2500]
    pair = QUESTIONS["verifier, 500 and 600 words"]["inputs"][0]
    pair = [side if isinstance(side, str) else " ".join(side) for side in pair]
    files, index, out = (
        [write(f"{i}.txt", side) for i, side in enumerate(pair)],
        models / "factor.index",
        scratch / "o",
    )
    eager = "--unit", "paragraph", "--sensitivity", 0.999, *model("changes")
    for level in ("easy", "medium", "hard"):
        write(f"in/{level}/test/problem-1.txt", "We sold the engine.\nNobody wanted it.")
        write(f"in/{level}/test/truth-problem-1.json", {"authors": 2, "changes": [1]})
    run(main, "predict", "-i", scratch / "in", "-o", out, *model("changes"))
    pairs = write("p/pairs.jsonl", {"id": "1", "pair": pair}, {"id": "2", "pair": [pair[0], text]})
    truth = write("truth.jsonl", {"id": "1", "same": True}, {"id": "2", "same": False})
    run(main, "predict", "-i", pairs.parent, "-o", out, *model("verifier"))
    scoring = {
        "changes": ["-p", out, "-t", scratch / "in"],
        "verification": ["-p", out / "answers.jsonl", "-t", truth],
    }
    printed = {
        "styleseam analyze --json": run(main, "analyze", write("a.txt", text), "--json", *eager),
        "styleseam analyze CORPUS": run(
            main, "analyze", write("a.jsonl", {"id": 1, "text": text}), *eager
        ),
        "styleseam verify --json": run(main, "verify", *files, "--json", *model("verifier")),
        "styleseam attribute --json": run(main, "attribute", index, files[0], "--json"),
        "styleseam authors list --json": run(main, "authors", "list", index, "--json"),
        "styleseam predict easy/solution-problem-1.json": (
            out / "easy/solution-problem-1.json"
        ).read_text(),
        "styleseam predict answers.jsonl": (out / "answers.jsonl").read_text(),
    }
    for task, arguments in scoring.items():
        printed[f"pan_eval {task} --json"] = run(
            pan_eval, task, *arguments, "--json", "-o", scratch / task
        )
        for key in re.findall(
            r'key: "(.*)"', (scratch / task / "evaluation.prototext").read_text()
        ):
            yield f"pan_eval {task} evaluation.prototext: {key}"
    for name, lines in printed.items():
        yield from keys(json.loads(lines.splitlines()[0]), f"{name}: ")
    table = write("a.csv", "ID,TEXT\n1,We sold the engine. [SNIPPET] Nobody wanted it.\n")
    header = run(main, "verify", "--csv", table, *model("verifier")).splitlines()[0]
    yield f"styleseam verify --csv: {header}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        today = surface(Models(Path(folder, "models")), Path(folder))
    with (RELEASES / f"{sys.argv[1]}.txt").open("x", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in sorted(today))
