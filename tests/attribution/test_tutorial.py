import re
from collections import Counter
from pathlib import Path

from styleseam.formats.corpus import read_corpus

TUTORIAL = Path(__file__).parents[2] / "docs" / "federalist.md"


def test_the_tutorials_script_keeps_each_papers_body_alone(tmp_path, monkeypatch):
    """The book is a stand-in, laid out like Project Gutenberg's, in which No. 37 is unsigned."""
    papers = [
        f"FEDERALIST No. {number}\n\nA title\n\nHAMILTON\n\n"
        f"To the People of the State of New York{':.'[number % 2]}"
        f"\n\nThe body of {number}.\n\n" + "PUBLIUS\n\n1. A note.\n\n" * (number != 37)
        for number in range(1, 86)
    ]
    (tmp_path / "pg1404.txt").write_text(
        "\ufeff" + "".join(papers) + "*** END OF", encoding="utf-8", newline="\r\n"
    )
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"(?s)```python\n(.*?)```", TUTORIAL.read_text(encoding="utf-8"))[1], {})
    written = sorted(tmp_path.glob("federalist/**/*.txt"), key=lambda path: path.name)
    assert [path.read_text() for path in written] == [
        f"The body of {number}." for number in range(1, 86)
    ]
    authors = Counter(author for author, _ in read_corpus(tmp_path / "federalist" / "known"))
    assert authors == {"hamilton": 51, "madison": 14, "jay": 4}
