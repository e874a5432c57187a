"""Spells a text as a reader sees it, where letters of other alphabets stand in for Latin ones."""

import functools
import re
import unicodedata

import regex

# Most texts have nothing beyond Latin letters and punctuation, and this says so quickly.
UNUSUAL = re.compile(r"[^\x00-\u017f\u2010-\u2027]")
HIDDEN_IN_WORD = regex.compile(r"(?<=[!-~])\p{Default_Ignorable_Code_Point}+")
ZERO_WIDTH_SPACE = "\u200b"
# Such a word has a letter that no European language written in Latin letters needs.
ODD_WORD = regex.compile(r"(?<!\p{L})\p{L}*?[\p{L}--[\x00-\u017f]]\p{L}*+", regex.V1)
GREEK_WORD = regex.compile(r"\p{Greek}+")
# Unicode's table has one stand-in for I, l and 1.
LIKE_A_STROKE = {"І": "I", "Ӏ": "I", "Ι": "I", "ӏ": "l"}


def legible(text: str) -> str:
    """Returns a text of the same length, in which no look-alike or invisible character misleads.

    Each invisible character becomes a zero-width space, which all measures of style ignore.
    """
    if not UNUSUAL.search(text):
        return text
    latin = with_latin_letters(text)
    return HIDDEN_IN_WORD.sub(lambda run: ZERO_WIDTH_SPACE * len(run[0]), latin)


def with_latin_letters(text: str) -> str:
    """Respells the words that only look English. The text keeps its length.

    Greek letters by themselves are a scientist's symbols, unless other words are disguised too.
    """
    disguised = [word for word in set(ODD_WORD.findall(text)) if _respelt(word) != word]
    if all(map(GREEK_WORD.fullmatch, disguised)):
        return text
    return ODD_WORD.sub(lambda word: _respelt(word[0]), text)


def _respelt(word: str) -> str:
    """Returns a word in Latin letters if each of its letters looks like one, or else as it is."""
    latin = "".join(map(_latin_letter, word))
    return word if ODD_WORD.search(latin) else latin


@functools.cache
def _latin_letter(letter: str) -> str:
    if not ODD_WORD.match(letter):
        return letter
    from confusable_homoglyphs.confusables import confusables_data

    look_alikes = [LIKE_A_STROKE.get(letter, ""), unicodedata.normalize("NFKC", letter)]
    look_alikes += [entry["c"] for entry in confusables_data.get(letter, ())]
    for other in look_alikes:
        if len(other) == 1 and other.isascii() and other.isalpha():
            return other
    return letter
