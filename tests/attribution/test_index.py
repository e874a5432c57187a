import errno
import os
import random
import shutil
import subprocess
import sys
import threading
import zlib
from operator import attrgetter
from unittest import mock

import numpy as np
import pytest
from safetensors.numpy import save_file

from styleseam import AuthorIndex, StyleseamError
from styleseam.attribution import records, store
from tests.synthetic import passage

RNG = random.Random(0)
TEXTS = [(f"w{writer}", passage(writer, RNG)) for writer in range(900, 910) for _ in range(4)]
ASKED = [(f"w{writer}", passage(writer, RNG)) for writer in range(900, 910)]


@pytest.fixture
def new(tmp_path, tiny_features):
    def create(name, texts=()):
        index = AuthorIndex(tmp_path / name, model=tiny_features)
        index.add(texts)
        return index

    return create


def chances(index):
    answers = list(index.attribute_many((text for _, text in ASKED), top=99))
    return np.array(
        [
            [
                *(c.probability for c in sorted(a.candidates, key=lambda c: c.author)),
                a.none_probability,
            ]
            for a in answers
        ]
    )


def best(index):
    return [
        answer.candidates[0].author for answer in index.attribute_many(text for _, text in ASKED)
    ]


def test_known_authors_are_found_and_strangers_are_doubted(new):
    index = new("i", TEXTS)
    assert best(index) == [author for author, _ in ASKED]
    assert chances(index)[:, :-1].sum(1) == pytest.approx(1)
    strangers = list(index.attribute_many(passage(writer, RNG) for writer in range(700, 720)))
    doubts = np.array([answer.none_probability for answer in strangers])
    assert np.mean(doubts[:, None] > chances(index)[:, -1]) > 0.8  # the AUC
    assert (chances(index)[:, -1] > 0.5).sum() <= 1


@pytest.mark.parametrize("most_rows", [2048, 7], ids=["low rank", "full rank"])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_any_order_grouping_or_repeat_gives_the_same_answers(new, seed, most_rows):
    rng = random.Random(seed)
    expected = chances(new("whole", TEXTS))
    shuffled = rng.sample(TEXTS + TEXTS[:9], len(TEXTS) + 9)
    index = new("parts")
    with mock.patch("styleseam.attribution.scatter.MOST_ROWS", most_rows):
        step = rng.randint(5, 20)
        assert sum(index.add(shuffled[i : i + step]) for i in range(0, len(shuffled), step)) == len(
            TEXTS
        )
    assert np.log(chances(index)) == pytest.approx(np.log(expected), abs=1e-2)


def test_two_authors_with_one_text_each_are_enough(new):
    assert best(new("i", [TEXTS[0], TEXTS[4]]))[:2] == ["w900", "w901"]


def test_many_texts_do_not_swamp_few(new):
    index = new("i", [*TEXTS[4::4], *(("w900", passage(900, RNG)) for _ in range(200))])
    assert best(index) == [author for author, _ in ASKED]


@pytest.mark.parametrize("text", ["", "?!", "a", "[1]", "我们", "word " * 5000], ids=range(6))
def test_odd_texts_give_probabilities(new, text):
    index = new("i", [("a", "[1] x"), ("b", "?"), ("c", "?"), ("c", "word " * 5000), TEXTS[0]])
    answer = index.attribute(text)
    assert sum(candidate.probability for candidate in answer.candidates) == pytest.approx(1)
    assert 0 <= answer.none_probability <= 1


def test_a_text_saved_another_way_is_a_repeat(new):
    index = new("i", [("Zoë", "She didn't go -- twice.")])
    assert index.add([("Zoe\u0308 ", "She didn’t go—twice.\r\n")]) == 0
    assert index.authors() == {"Zoë": 1}


def test_the_file_holds_no_text(new, tmp_path):
    new("i", TEXTS)
    held = (tmp_path / "i").read_bytes()
    for author in records.unpack(
        *attrgetter("names", "arrays")(store.read(tmp_path / "i"))
    ).values():
        held += b"".join(zlib.decompress(text.record) for text in author.texts())
    assert not any(text[:12].encode() in held for _, text in TEXTS)


def test_a_removed_author_is_never_proposed(new, tmp_path):
    index = new("i", TEXTS)
    with pytest.raises(StyleseamError, match="no author named 'nobody'"):
        index.remove("w900", "nobody")
    assert len(index.authors()) == 10
    index.remove("w900")
    assert "w900" not in {c.author for c in index.attribute(TEXTS[0][1], top=99).candidates}
    assert b"w900" not in (tmp_path / "i").read_bytes()
    index.remove(*index.authors())
    assert index.add(TEXTS) == len(TEXTS)


def test_an_index_needs_no_model_once_it_exists(new, tmp_path):
    expected = chances(new("whole", TEXTS))
    new("i", TEXTS[:9])
    index = AuthorIndex(tmp_path / "i", model=tmp_path / "gone")
    index.add(TEXTS[9:])
    assert chances(index) == pytest.approx(expected, abs=1e-3)


def test_a_full_disk_or_a_bad_text_leaves_the_old_index(new, tmp_path):
    index, full = new("i", TEXTS[:8]), OSError(errno.ENOSPC, "No space left on device")
    before = (tmp_path / "i").read_bytes()
    with mock.patch("os.fsync", side_effect=full), pytest.raises(StyleseamError, match="No space"):
        index.add(TEXTS)
    with pytest.raises(StyleseamError, match="text 41"):
        index.add([*TEXTS, ("someone", " ")])
    assert (tmp_path / "i").read_bytes() == before
    assert not list(tmp_path.glob(".*.part"))


def test_a_killed_writer_leaves_the_old_index_and_no_lock(new, tmp_path):
    index = new("i", TEXTS[:8])
    code = "import os, sys, styleseam; os.fsync = lambda _: os._exit(9)"
    code += "; styleseam.AuthorIndex(sys.argv[1]).add([('x', 'y')])"
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "i"]).returncode == 9
    assert index.authors() == {"w900": 4, "w901": 4}
    assert index.add(TEXTS) == 32
    assert not list(tmp_path.glob(".*.part"))


@pytest.mark.skipif(os.name != "posix", reason="limits a file's size")
@pytest.mark.parametrize(("reaction", "left"), [("SIG_IGN", 0), ("SIG_DFL", 1)])
def test_a_write_that_fails_or_is_killed_halfway_leaves_nothing_for_good(
    new, tmp_path, reaction, left
):
    index = new("i", TEXTS[:8])
    mode, files = (tmp_path / "i").stat().st_mode, set(tmp_path.iterdir())
    code = (
        f"import resource, signal, sys, styleseam; signal.signal(signal.SIGXFSZ, signal.{reaction})"
    )
    code += "; resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999))"
    code += "; resource.setrlimit(resource.RLIMIT_CORE, (0, 0))"
    code += "; styleseam.AuthorIndex(sys.argv[1]).add([('x', 'y')])"
    done = subprocess.run(
        [sys.executable, "-B", "-c", code, tmp_path / "i"], capture_output=True, text=True
    )
    assert left or f"StyleseamError: {tmp_path / 'i'}: cannot write" in done.stderr
    assert len(list(tmp_path.glob(".*.parts/*"))) == left
    assert index.add(TEXTS) == 32
    assert ((tmp_path / "i").stat().st_mode, set(tmp_path.iterdir())) == (mode, files)


def test_two_writers_at_once_lose_nothing(new):
    first, second = new("i", TEXTS[:4]), new("i")
    other = threading.Thread(target=second.add, args=[TEXTS[20:]])

    def slowly():
        other.start()
        other.join(0.5)  # without the lock it would finish here, and be overwritten
        yield from TEXTS[4:20]

    first.add(slowly())
    other.join()
    assert sum(first.authors().values()) == len(TEXTS)


def test_an_update_keeps_the_files_permissions(new, tmp_path):
    index = new("i", TEXTS[:4])
    (tmp_path / "i").chmod(0o600)
    index.add(TEXTS)
    assert (tmp_path / "i").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-9]), "damaged"),
        (lambda path: path.write_text("author,text\n"), "not an author index"),
        (lambda path: save_file({"a": np.zeros(1)}, path), "not an author index"),
        (
            lambda path: save_file(
                {"a": np.zeros(1)}, path, {"kind": store.KIND, "format_version": "4"}
            ),
            "newer",
        ),
    ],
)
def test_another_file_is_named_and_never_overwritten(new, tmp_path, harm, message):
    index = new("i", TEXTS)
    harm(tmp_path / "i")
    copy = shutil.copy(tmp_path / "i", tmp_path / "copy")
    for action in (index.authors, lambda: index.add(TEXTS), lambda: index.attribute("Words.")):
        with pytest.raises(StyleseamError, match=message):
            action()
    assert (tmp_path / "i").read_bytes() == copy.read_bytes()
