"""Bad input gets a message that names the file and the cause, and loses nothing."""

import html
import re
from pathlib import Path

import pytest

from styleseam.app import drafts, forms
from styleseam.app.drafts import Draft
from styleseam.errors import StyleseamError
from tests.app.texts import EARLIER, ESSAY, NOW, zipped

CASES = Path(__file__).parents[1] / "fixtures" / "cases"
TEXT = ESSAY.read_bytes()


def faults(app, path):
    """Returns the messages on a page, by the field that each stands beside."""
    found = re.findall(r'id="(\w+)-faults"[^>]*><p[^>]*>([^<]*)', app.get(path).text)
    return {key: html.unescape(message) for key, message in found}


def drop_folder(app, form, field, folder):
    for path in sorted(folder.rglob("*.txt")):
        name = path.relative_to(folder.parent).as_posix()
        assert not app.upload(form, field, name, path.read_bytes())


@pytest.mark.parametrize(
    ("key", "field", "name", "data", "cause"),
    [
        ("document", "text", "empty.txt", b"", "is empty"),
        ("document", "text", "blank.txt", b" \r\n", "has no text"),
        ("document", "text", "photo.jpg", bytes(range(256)) * 9, "not text"),
        ("document", "text", "cut.docx", b"PK\x03\x04 cut short", "damaged"),
        ("document", "text", "essay.pages", (CASES / "files/essay.pages").read_bytes(), "export"),
        ("document", "text", "large.txt", b"a" * 20_000_001, "limit of 20 MB"),
        ("document", "text", "class.zip", zipped({"a.txt": "a"}), "use Check a class"),
        ("document", "text", "~$essay.docx", b"lock", "temporary file"),
        ("document", "earlier", "../outside.txt", TEXT, "not a name"),
        ("document", "earlier", "/outside.txt", TEXT, "not a name"),
        ("document", "earlier", "n" * 300, TEXT, "cannot be kept"),
        ("class", "submissions", "cut.zip", b"PK\x03\x04 cut short", "download it again"),
        ("class", "submissions", "none.zip", zipped({".DS_Store": "a"}), "holds no files"),
        ("class", "submissions", "essays.rar", b"Rar!", "unpack this one first"),
        ("map", "corpus", "out.zip", zipped({"../a.txt": "a"}), "leaves the archive"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name_and_cause(app, key, field, name, data, cause):
    form = app.new_form(key)
    fault = app.upload(form, field, name, data)
    assert fault.startswith(f"{name}: ")
    assert cause in fault
    assert "styleseam-app-" not in fault
    (folder,) = app.scratch.glob(f"*/*/{form.rsplit('/')[-1]}")
    assert not [path for path in folder.rglob("*") if path.is_file()]


def test_a_refused_file_does_not_replace_the_one_that_is_there(app):
    form = app.new_form("document")
    app.upload(form, "text", "first.txt", TEXT)
    app.upload(form, "text", "second.txt", TEXT)
    assert app.upload(form, "text", "third.txt", b"")
    assert re.findall(r"\w+\.txt", app.get(form).text) == ["second.txt"]


def test_a_form_that_is_not_ready_keeps_what_it_has(app):
    form = app.new_form("document")
    app.upload(form, "earlier", "old.txt", TEXT)
    assert app.post(form, {"earlier": "Pasted <b>words", "fast": "on"}) == form
    assert faults(app, form) == {"text": "Choose a file, or paste its text."}
    page = app.get(form).text
    assert "old.txt" in page
    assert "Pasted &lt;b&gt;words</textarea>" in page
    assert " checked>" in page

    app.upload(form, "text", "new.txt", TEXT)
    drop_folder(app, form, "earlier", EARLIER)
    assert app.post(form, {"text": "And pasted too"}) == form
    found = faults(app, form)
    assert "both new.txt and a pasted text" in found["text"]
    assert "may be different writers'" in found["earlier"]


def test_two_assignments_are_not_taken_for_one_class(app):
    form = app.new_form("class")
    for name in ("one.zip", "two.zip"):
        app.upload(form, "submissions", name, zipped({"ann.txt": ESSAY}))
    assert app.post(form) == form
    assert "Earlier assignments" in faults(app, form)["submissions"]


def test_the_assignment_is_not_taken_for_its_own_earlier_work(app):
    form = app.new_form("class")
    download = zipped({"ann.txt": ESSAY, "bo.pages": "a"})
    app.upload(form, "submissions", "submissions.zip", download)
    app.upload(form, "earlier", "submissions.zip", download)
    assert app.post(form) == form
    assert "is this assignment itself" in faults(app, form)["earlier"]
    app.request("DELETE", f"{form}/earlier/files?name=submissions.zip")
    assert "This is an Apple Pages document" in app.get(app.post(form)).text


def test_a_reference_that_is_too_small_is_refused_beside_its_field(app):
    form = app.new_form("pair/example/0")
    drop_folder(app, form, "reference", EARLIER)
    assert app.wait(app.post(form)) == "Failed"
    assert faults(app, form)["reference"].startswith("Earlier essays: ")


def test_a_class_past_its_limit_is_refused_before_the_matching(app):
    form = app.new_form("class")
    app.upload(form, "submissions", "big.zip", zipped({f"{n}.txt": "a" for n in range(1001)}))
    assert app.get(app.post(form)).headers["Location"] == form
    assert faults(app, form) == {
        "submissions": "big.zip: has 1,001 files, and the limit is 1,000; split it"
    }


@pytest.mark.parametrize(("key", "value"), [("words", "1"), ("words", "x"), ("distance", "far")])
def test_a_bad_setting_is_named(app, key, value):
    form = app.new_form("map/example/0")
    good = {"distance": "cosine", "features": "words", "words": "50", "culling": "0"}
    assert app.post(form, good | {key: value}) == form
    assert list(faults(app, form)) == [key]


def test_a_failed_job_puts_its_cause_beside_the_field_and_the_next_job_runs(app):
    form = app.new_form("document")
    app.upload(form, "text", "new.txt", TEXT)
    app.upload(form, "earlier", "old/cut.docx", b"PK\x03\x04 cut short")
    job = app.post(form, {"fast": "on"})
    assert app.wait(job) == "Failed"
    cause = "old/cut.docx: a damaged .docx"
    assert cause in app.get(job).text
    assert faults(app, form)["earlier"].startswith(cause)
    app.request("DELETE", f"{form}/earlier/files?name=old")
    assert app.wait(app.post(form, {"fast": "on"})) == "Done"


def test_known_texts_that_cannot_be_used_are_named_beside_the_result(app):
    form = app.new_form("authors")
    app.upload(form, "text", "new.txt", (NOW / "Bo Example.txt").read_bytes())
    files = {f"all/{path.relative_to(EARLIER)}": path for path in EARLIER.glob("[AB]*/*")}
    app.upload(form, "known", "all.zip", zipped(files | {"all/Bo Example/cut.docx": "PK\x03\x04"}))
    naming = app.post(form)
    one_author = {f"author:{name.removeprefix('all/')}": "Bo Example" for name in files}
    assert app.post(naming, one_author).endswith(naming)
    assert faults(app, naming) == {"form": "Name two different authors or more."}
    job = app.post(naming, {key: key.split(":")[1][:2] for key in one_author})
    assert [each["author"] for each in app.result(job)["candidates"]] == ["Bo", "An"]
    assert "<li>all/Bo Example/cut.docx: a damaged" in app.get(job).text


def test_a_field_refuses_more_files_or_bytes_than_its_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(drafts, "MOST_FILES", 2)
    monkeypatch.setattr(drafts, "MOST_BYTES", 10)
    draft = Draft(forms.MAP, tmp_path)
    field = forms.MAP.fields[0]

    def keep(name, size):
        (tmp_path / "received").write_bytes(bytes(size))
        draft.keep(field, name, tmp_path / "received")

    keep("a/1.txt", 6)
    with pytest.raises(StyleseamError, match=r"b\.txt: would pass the limit of 0 MB"):
        keep("b.txt", 5)
    keep("a/2.txt", 4)
    with pytest.raises(StyleseamError, match=r"c\.txt: would pass the limit of 2 files"):
        keep("c.txt", 0)
    assert [(entry.name, entry.files) for entry in draft.entries(field.key)] == [("a", 2)]


def test_an_example_is_whole_in_each_tab_of_the_corpus_page(app):
    example = app.get("new/map/example/0").headers["Location"]
    rolling = app.get(f"new/rolling?from={example.rpartition('/')[2]}").headers["Location"]
    page = app.get(rolling).text
    assert "Cy Example.txt" in page
    assert "Earlier essays" in page
