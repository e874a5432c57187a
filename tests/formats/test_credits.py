from pathlib import PurePath

import pytest

from styleseam.formats import credits

FLAT = {"Ann_One.txt": "Ann", "Bo_One.txt": "Bo"}


@pytest.mark.parametrize(
    "expected",
    [
        FLAT | {"notes/todo.txt": None, "scans/page.txt": None},
        FLAT | {"Later/Ann_Two.txt": "Ann", "Later/Cy_One.txt": "Cy"},
        FLAT | {"extra/Cy_One.txt": "Cy"},
        FLAT | {"Cy/Bleak_House.txt": "Cy", "Ann/Hard_Times.txt": "Ann"},
        {"ann_one.txt": "ann", "ann_two.txt": "ann", "bo/one.txt": "bo"},
        {"Ann/1.txt": "Ann", "Bo/1.txt": "Bo", "Cy_One.txt": "Cy", "drafts/1.txt": None},
        {"known/ann/1.txt": "ann", "known/bo/1.txt": "bo", "collaborations/1.txt": None},
        {"Ann/Bleak/1.txt": "Ann", "Ann/Hard/1.txt": "Ann", "Bo/old/1.txt": "Bo"},
        {"Ann/Bleak/Bleak_1.txt": "Ann", "Ann/Hard/Hard_1.txt": "Ann"},
        {"Early/Ann/Ann_One.txt": "Ann", "Early/Bo/Bo_One.txt": "Bo", "Cy/1.txt": "Cy"},
        {f"english/{name}_{title}.txt": name for name in ("Ann", "Bo") for title in "XY"},
        {f"ann/{word}_{title}.txt": "ann" for word in ("The", "A") for title in "XY"},
        {"Project/corpus/Ann_One.txt": "Ann", "Project/corpus/Bo_One.txt": "Bo"},
        {"corpus/Ann_One.txt": "Ann", "stylo_config.txt": None, "Proj_CA_100_MFWs.png": None},
    ],
)
def test_authors(expected):
    found = credits.assign(list(map(PurePath, expected)))
    assert {path.as_posix(): credit.author for path, credit in found.items()} == expected


@pytest.mark.parametrize(
    ("names", "count"),
    [
        (["Bleak_1.txt", "Bleak_2.txt", "Hard_1.txt"], 2),
        (["essay_1.txt", "essay_2.txt", "essay_3.txt"], 3),
        (["Ann/ch01.txt", "Ann/ch02.txt"], 1),
        (["Bleak_vol1.txt", "Bleak_vol2.txt"], 1),
        (["March1.txt", "March2.txt", "no10.txt"], 3),
    ],
)
def test_numbered_parts_are_one_work(names, count):
    assert len(set(credits.whole_works(names, ["Ann"] * len(names)))) == count
