import shutil

import pytest

from styleseam import AuthorIndex
from styleseam.cli import main


@pytest.fixture
def authors(tmp_path):
    return AuthorIndex(tmp_path / "index").authors


@pytest.mark.parametrize("inside", ["corpus", ""])
def test_stylos_file_names_give_the_authors(enrol, authors, cases, inside):
    enrol(cases / "flat-corpus" / inside)
    assert authors() == {"Clerk": 2, "Lodger": 2}


def test_a_flat_folders_other_files_are_named_and_not_enrolled(enrol, authors, cases, tmp_path):
    folder = shutil.copytree(cases / "flat-corpus" / "corpus", tmp_path / "texts")
    for name in ("notes.txt", "_draft.txt", "Unknown_Letter.txt", "Clerk_Second_Boat.TXT"):
        (folder / name).write_text("Some words.")
    printed = enrol(folder, status=1).stderr
    for message in (
        "notes.txt: has no author",
        "_draft.txt: has no author",
        "Unknown is left out",
        ": Clerk, Lodger\n",
    ):
        assert message in printed
    assert authors() == {"Clerk": 3, "Lodger": 2}


def test_a_subfolder_counts_for_more_than_a_files_name(enrol, authors, cases, tmp_path):
    shutil.copytree(cases / "flat-corpus" / "corpus", tmp_path / "texts" / "Amy")
    (tmp_path / "texts" / "read_me.txt").write_text("Some words.")
    assert "read_me.txt: not in an author's subfolder" in enrol(tmp_path / "texts", status=1).stderr
    assert authors() == {"Amy": 4}


@pytest.mark.parametrize("name", ["unknown", "sought"])
def test_pans_questioned_texts_are_not_enrolled(enrol, authors, cases, tmp_path, name):
    folder = shutil.copytree(cases / "pan19-attribution" / "problem00001", tmp_path / "problem")
    (folder / "unknown").rename(folder / name)
    (info := folder / "problem-info.json").write_text(
        info.read_text().replace('"unknown"', f'"{name}"')
    )
    assert enrol(folder).stderr.count(f"{name} is left out") == 1
    assert authors() == {"candidate00001": 1, "candidate00002": 1}


def test_a_collection_of_problems_is_not_a_corpus(enrol, cases, tmp_path):
    assert "name one, as" in enrol(cases / "pan19-attribution", status=1).stderr
    assert not list(tmp_path.iterdir())


def test_a_questioned_text_that_is_enrolled_gets_a_warning(run, enrol, cases, tmp_path):
    enrol(folder := cases / "pan19-attribution" / "problem00001")
    known, new = (
        folder / "candidate00002" / "known00001.txt",
        folder / "unknown" / "unknown00002.txt",
    )
    (line,) = run(main, "attribute", tmp_path / "index", known, new).stderr.splitlines()
    assert line.startswith(f"Warning: {known}: is itself enrolled, under candidate00002")
