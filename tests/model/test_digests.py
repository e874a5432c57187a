"""A job's record changes when a part that it uses does, and only then."""

import hashlib
import json
import re
from unittest import mock

import pytest

from styleseam.cli import main
from styleseam.model.weights import PARTS
from tests.attribution.indexes import contents
from tests.comparison.corpora import by_writers
from tests.model.folders import nudged, parts_of, saved
from tests.synthetic import labelled_pairs, mixed_text, write_corpus

USES = {
    "predict_problems": {"style", "changes", "shuffled"},
    "predict_pairs": {"style", "verification", "machine"},
    "predict_texts": {"machine"},
    "analyze_corpus": {"style", "segmentation", "machine"},
    "analyze_page": {"style", "segmentation", "machine"},
    "class_page": {"style", "segmentation", "machine", "classroom"},
    "verify_page": {"style", "verification", "machine"},
    "compare_page": {"style"},
    "new_index": {"style", "attribution"},
}


class Jobs:
    """Each method runs a command on one model folder, and returns what it recorded of the model."""

    def __init__(self, run, inputs, model):
        self.run = run
        self.inputs = inputs
        self.model = model
        self.output = model.with_name("output")

    def predict_problems(self):
        return self._resume_digest("problems")

    def predict_pairs(self):
        return self._resume_digest("pairs")

    def predict_texts(self):
        return self._resume_digest("texts")

    def analyze_corpus(self):
        printed = self._command("analyze", self.inputs / "corpus.jsonl", "--device", "cpu")
        return json.loads(printed)["digest"]

    def analyze_page(self):
        return self._record("analyze", self.inputs / "mixed.txt", "--device", "cpu")

    def class_page(self):
        return self._record("analyze", self.inputs / "authors", "--fast")

    def verify_page(self):
        texts = sorted(self.inputs.glob("authors/*.txt"))[:2]
        return self._record("verify", *texts, "--device", "cpu")

    def compare_page(self):
        return self._record("compare", self.inputs / "authors", "--distance", "style")

    def new_index(self):
        index = self.output / "index"
        self._command("authors", "add", index, self.inputs / "authors")
        header, arrays = contents(index)
        copy = [arrays[name] for name in sorted(arrays) if name.startswith("fixed.")]
        return hashlib.sha256(b"".join([header["model"].encode(), *copy])).hexdigest()

    def _command(self, *arguments):
        self.output.mkdir(exist_ok=True)
        return self.run(main, *arguments, "--model", self.model).stdout

    def _resume_digest(self, name):
        output = self.output / name
        with mock.patch("styleseam.cli.resuming.Unfinished.finish"):
            self._command("predict", "-i", self.inputs / name, "-o", output, "--device", "cpu")
        return (output / ".styleseam-unfinished").read_text()

    def _record(self, command, *arguments):
        page = self.output / f"{command}.html"
        self._command(command, *arguments, "--html", page)
        text = page.read_text(encoding="utf-8")
        return dict(re.findall(r"(\w+) ([0-9a-f]{16}) \((?:from model|shipped)\)", text))


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    files = {
        "problems/problem-1.txt": "We sold the engine.\nNobody wanted it.",
        "pairs/pairs.jsonl": json.dumps({"id": 1, "pair": labelled_pairs(1)[0][:2]}),
        "texts/dataset.jsonl": json.dumps({"id": 1, "text": mixed_text()}),
        "mixed.txt": mixed_text(),
    }
    for author, text in by_writers(3, 1):
        files[f"authors/{author}_essay.txt"] = text
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    write_corpus(folder / "corpus.jsonl", 1)
    return folder


@pytest.fixture(scope="module")
def parts(tiny_model, tiny_shuffled, tiny_features, tiny_classroom):
    attribution = {"attribution": parts_of(tiny_features)["attribution"]}
    return parts_of(tiny_classroom) | parts_of(tiny_model) | parts_of(tiny_shuffled) | attribution


@pytest.fixture(scope="module")
def records(run, inputs, parts, tmp_path_factory):
    """Returns each job's record on a copy of the model that is saved unchanged."""
    jobs = Jobs(run, inputs, saved(tmp_path_factory.mktemp("unchanged") / "model", parts))
    return {job: getattr(jobs, job)() for job in USES}


@pytest.mark.parametrize("name", PARTS)
def test_a_changed_part_changes_the_record_of_exactly_the_jobs_that_use_it(
    run, inputs, parts, records, tmp_path, name
):
    jobs = Jobs(run, inputs, saved(tmp_path / "model", parts | {name: nudged(parts[name])}))
    changed = {job for job in USES if getattr(jobs, job)() != records[job]}
    assert changed == {job for job, used in USES.items() if name in used}


@pytest.mark.parametrize("job", ["analyze_page", "class_page", "verify_page", "compare_page"])
def test_a_page_names_the_parts_that_it_used(records, job):
    assert records[job].keys() == USES[job]


@pytest.mark.parametrize("job", USES)
def test_a_job_reads_only_the_parts_that_it_needs(run, inputs, parts, records, tmp_path, job):
    model = saved(tmp_path / "model", parts)
    for name in set(PARTS) - USES[job]:
        (model / f"{name}.safetensors").unlink()
    assert getattr(Jobs(run, inputs, model), job)() == records[job]
