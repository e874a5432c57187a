import csv

import numpy as np
import pytest

from styleseam import StyleseamError, compare, rolling
from styleseam.report.comparison import files
from tests.comparison.corpora import by_writers

# As R's write.table gives it. These are the frequencies of BY_HAND in test_features.py.
STYLO = """"Ann_One" "Ann_Two" "Bo_One"\n"a" 60 50 40\n"don^t" 20 40 30\n"c" 1e+01 0 0\n"""


@pytest.mark.parametrize(
    "content",
    [
        STYLO,
        "\ufeff" + STYLO.replace("\n", "\r\n\r\n"),
        "Our novels\n" + STYLO.replace('"', "").replace(" ", "\t"),
        ";Ann_One;Ann_Two;Bo_One\na;60,0;50;40\ndon^t;20;40;30\nc;10;0;0\n;;;\n",
        '"","a","don^t","c"\n"Ann_One",60,20,10\n"Ann_Two",50,40,0\n"Bo_One",40,30,0\n',
    ],
)
def test_stylos_table_is_read_however_it_was_saved(tmp_path, content):
    path = tmp_path / "table_with_frequencies.txt"
    path.write_bytes(content.encode())
    result = compare(path, distance="burrows", words=2)
    assert [(text.name, text.author) for text in result.texts] == [
        ("Ann_One", "Ann"),
        ("Ann_Two", "Ann"),
        ("Bo_One", "Bo"),
    ]
    assert result.distances[0] == pytest.approx((0, 1.5, 1.5))
    assert compare(path, culling=50, stop_words=["don't"]).frequent_words == ("a",)


@pytest.mark.parametrize("name", ["frequencies.csv", "frequencies-for-stylo.txt"])
def test_an_exported_table_gives_the_same_comparison(tmp_path, name):
    options = {"words": 40, "distance": "eder"}
    result = compare(by_writers(), features="characters", sample=200, **options)
    (tmp_path / name).write_bytes(files(result)[name].encode())
    again = compare(tmp_path / name, **options)
    np.testing.assert_allclose(again.distances, result.distances)
    assert again.frequent_words == result.frequent_words
    assert again.trust == result.trust and again.trust.works == 9


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (STYLO + '"d" 1 NA 2\n', {}, "line 5: 'NA' is not a frequency"),
        (STYLO + '"d" 1 -0.3 2\n', {}, "line 5: '-0.3' is not a frequency"),
        (STYLO + '"d" 1 2\n', {}, "line 5: has 2 numbers, and not 3"),
        (STYLO.replace("60", "#REF!"), {}, "line 2: '#REF!' is not a frequency"),
        (STYLO, {"sample": 100}, "need the texts themselves"),
    ],
)
def test_refusals(tmp_path, content, options, message):
    (tmp_path / "table.txt").write_text(content)
    with pytest.raises(StyleseamError, match=message):
        compare(tmp_path / "table.txt", **options)


def test_only_compare_takes_a_table(tmp_path):
    (tmp_path / "table.txt").write_text(STYLO)
    with pytest.raises(StyleseamError, match="which only `compare` takes"):
        rolling(by_writers()[0][1], tmp_path / "table.txt")


def test_a_corpus_with_columns_of_numbers_is_no_table_of_frequencies(tmp_path):
    with (tmp_path / "corpus.csv").open("w", newline="") as file:
        rows = [[text, author, 1850, 3] for author, text in by_writers()]
        csv.writer(file).writerows([["Text", "Author", "Year", "Volumes"], *rows])
    assert compare(tmp_path / "corpus.csv").distances == compare(by_writers()).distances
