import io

import docx
import pytest

from tests.classroom.classes import essay, inserted, prose, surveyed, write

PUPILS = [
    f"Pupil {name}"
    for name in ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine"]
]


@pytest.fixture(scope="session")
def full_class(tmp_path_factory):
    """Returns the survey of a class in which most are honest.

    An outsider wrote Ghost's essay, Fir and Oak share a passage, and Yew's file names Ash.
    """
    folder = tmp_path_factory.mktemp("class")
    now = {f"{name}.txt": essay(number, 0) for number, name in enumerate(PUPILS)}
    earlier = {f"{name} essay1.txt": essay(number, 1) for number, name in enumerate(PUPILS)}
    for name in ("Pupil Fir.txt", "Pupil Oak.txt"):
        now[name] = inserted(now[name], prose("formal1"))
    now |= {"Ghost.txt": essay(60, 0), "Newcomer.txt": essay(61, 0), "old.doc": "old"}
    earlier |= {"Ghost.txt": essay(50, 0), "Pupil Yew.txt": essay(11, 1)}
    earlier |= {"Newcomer Stranger.txt": essay(62, 0)}

    document = docx.Document()
    for paragraph in essay(11, 0).split("\n\n"):
        document.add_paragraph(paragraph)
    document.core_properties.author = "Pupil Ash"
    content = io.BytesIO()
    document.save(content)
    (write(folder / "now", now) / "Pupil Yew.docx").write_bytes(content.getvalue())
    return surveyed(folder, now, earlier)
