"""Bytes become the text that their writer saw."""

import pytest

from styleseam.formats.text import decode, read_text
from tests.formats.reading import CASES, saved, units

FILES = CASES / "files"
CLEAN = (FILES / "legacy/utf8.txt").read_bytes().decode()


def test_one_bad_byte_garbles_nothing():
    assert read_text(FILES / "legacy/utf8-one-bad-byte.txt") == CLEAN + "See you at the café.\n"


def test_mac_roman():
    assert read_text(FILES / "legacy/macroman.txt") == CLEAN


@pytest.mark.parametrize("name", ["r0.txt", "r1.txt", "r2.txt"])
def test_cyrillic(name):
    russian = (FILES / "ru-utf8" / name).read_bytes()
    assert read_text(FILES / "cp1251" / name) == russian.decode()
    assert decode(russian + b"\xff", name).startswith(russian.decode())


@pytest.mark.parametrize(
    "text",
    ["a\rb\ufeffc\r\n", "cafÃ© is how it was misspelt", "1+AGE- ~{<:Ky~}", "\x1b\x01\x02", ""],
)
def test_valid_utf8_comes_back_as_it_is(text):
    assert decode(text.encode(), "a") == text


@pytest.mark.parametrize("word", ["£5", "naïve", "crème", "Zoë", "Ørsted", "½"])
def test_a_short_table_is_windows_1252(word):
    table = f"id,author\n1,{word}\n2,Ann"
    assert decode(table.encode("cp1252"), "a") == table


@pytest.mark.parametrize(
    ("charset", "text"),
    [("iso-8859-2", "From Łódź."), ("iso-8859-1", "It’s shut."), ("x", "Café.")],
)
def test_a_mails_declared_encoding(tmp_path, charset, text):
    body = text.encode("iso-8859-2" if charset.endswith("2") else "cp1252")
    mail = f"From: a@example.org\nContent-Type: text/plain; charset={charset}\n\n".encode() + body
    assert units(saved(tmp_path, "a.eml", mail)) == [text]


@pytest.mark.parametrize(
    ("charset", "text"), [("iso-8859-15", "It cost €5."), ("windows-1257", "From Šiauliai, ačiū.")]
)
def test_a_pages_declared_encoding(tmp_path, charset, text):
    page = f'<meta http-equiv="Content-Type" content="text/html; charset={charset}"><p>{text}'
    assert units(saved(tmp_path, "a.html", page.encode(charset))) == [text]
