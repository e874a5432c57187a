"""Finds the passages of a text that are not English.

The language identifier takes most of a second to load. So a quick count of common words comes
first, and the identifier only sees the parts of a text that give some sign of another language.
"""

import functools
import itertools
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from styleseam.formats.document import Span
from styleseam.own_words.look_alikes import ZERO_WIDTH_SPACE
from styleseam.own_words.sharing import Words, is_among

# These are common in English, and seldom words elsewhere.
ENGLISH_WORDS = """
    the and that it you with this are not but have his they from she which there were one been their
    would what if can when just up out about then very while your our who how him them its than some
    into could should more other only these those does did said like get got know good because any
    each where why new now well really too after before many much such may must
"""
# These are common in English, and each is also common in some other language.
AMBIGUOUS_WORDS = (
    "of to in is a for on as be by at was we i he her an or my so do had has will no me all"
)
# These are common in the languages that are most often written in English letters.
FOREIGN_WORDS = """
    der die das und ist nicht ein eine einen dem den des sich mit auf auch ich sie wir von zu aber
    le les la du et est une dans pour pas qui que qu il elle nous vous sur avec au ce je ne mais
    el los las del por con una se su lo como pero en un de es muy para che di non sono della gli
    uma os em da dos com het een van niet zijn dat voor ik te ook maar op hij om naar als bij
    aan uit nog wij im zum wie nach noch nur och att det som jag og
    ikke er til av nie na jest ale jak tak od po ze za sed cum ut quod sunt yang dan ini itu untuk
    bir ve bu ja ei oli ang ng mga sa ya wa
"""
LONG_STRETCH = 22  # words, of which English would have more than one among its commonest
SHORT_STRETCH = 10  # words
LEAST_SIGNS = 3  # of another language in a short stretch: its common words, or its letters
LEAST_FOREIGN_LETTERS = 20

# A sentence, or a line of any other kind. A long one is cut, for it may hold two languages.
PIECE = re.compile(r"\S[^\r\n.!?。！？]{0,300}+[!-~]{0,30}+[^\w\s]{0,4}+")
WORD = re.compile(r"[^\W\d_]+")
NAME_OR_CODE = re.compile(
    r"(?<!\S)(?:[^\w\s]?[A-Z][a-z]\S*+|et al\b\S*+|(?=\S{0,200}?[\d/@_=<>|\\])\S++)"
)
LEAST_BYTES = 24  # of a foreign passage's letters, in UTF-8 and outside its names
PLAINLY_ENGLISH = 0.25  # the share of ENGLISH_WORDS at which a piece needs no identifier
SWITCH_COST = 20.0  # in nats, for each change of language
LINE_DISCOUNT = 8.0
SURELY_ENGLISH = -2 * SWITCH_COST
REACH = 1500  # characters on each side of a doubtful place that the identifier reads
LIKE_ENGLISH = {"en", "pcm", "zxx"}  # with Nigerian Pidgin, and "no language" for numbers and code
SAMPLE_CHARACTERS = 1500
_ENGLISH = frozenset(ENGLISH_WORDS.split())


def english_share(text: str) -> float:
    """Returns the share of a text's first words that are common in English alone."""
    words = WORD.findall(text[:SAMPLE_CHARACTERS].lower())
    return sum(map(_ENGLISH.__contains__, words)) / max(1, len(words))


def foreign_spans(text: str, blocks: Sequence[Span], words: Words) -> list[Span]:
    """Returns the passages of `blocks` that are in another language, in order."""
    doubts = _doubtful_places(text, words)
    if not len(doubts):
        return []
    pieces = [piece for block in blocks for piece in PIECE.finditer(text, *block)]
    starts = np.array([piece.start() for piece in pieces])
    is_near = np.searchsorted(doubts, starts - REACH) < np.searchsorted(doubts, starts + REACH)
    leanings = [
        _leaning(piece[0]) if near else SURELY_ENGLISH
        for piece, near in zip(pieces, is_near, strict=True)
    ]
    is_foreign = _likeliest_languages(leanings, [_switch_cost(text, start) for start in starts])
    spans = []
    for foreign, group in itertools.groupby(
        zip(is_foreign, pieces, strict=True), lambda pair: pair[0]
    ):
        run = [piece for _, piece in group]
        start = run[0].start()
        end = run[-1].end()
        if foreign and _is_passage(text[start:end]):
            spans.append((start, end))
    return spans


def _doubtful_places(text: str, words: Words) -> np.ndarray:
    """Returns where stretches start that lack English words, or have another language's."""
    if not len(words):
        return np.zeros(0)
    characters = np.frombuffer(text.encode("utf-32-le", "replace"), dtype="<u4")
    # Names and numbers belong to no language.
    is_plain = (characters[words.starts] >= ord("a")) | text.isupper()
    may_be_english = is_among(words.codes, _codes(ENGLISH_WORDS + AMBIGUOUS_WORDS))
    lacks_english = _sums(may_be_english[is_plain], LONG_STRETCH) <= 1

    accents = np.concatenate([[0], np.cumsum(characters > 127, dtype=np.int32)])
    foreign_letters = accents[words.ends] - accents[words.starts]
    looks_foreign = (foreign_letters > 0) | is_among(words.codes, _codes(FOREIGN_WORDS))
    length = min(SHORT_STRETCH, len(words))
    english_words = _sums(is_among(words.codes, _codes(ENGLISH_WORDS)), length)
    has_foreign = _sums(is_plain & looks_foreign, length) >= LEAST_SIGNS + english_words
    has_foreign |= _sums(foreign_letters, length) >= LEAST_FOREIGN_LETTERS
    return np.union1d(
        words.starts[is_plain][np.flatnonzero(lacks_english)],
        words.starts[np.flatnonzero(has_foreign)],
    )


def _sums(values: np.ndarray, length: int) -> np.ndarray:
    """Returns the sum of each run of `length` values."""
    totals = np.concatenate([[0], np.cumsum(values)])
    return totals[length:] - totals[:-length]


@functools.cache
def _codes(words: str) -> np.ndarray:
    return np.sort(Words.of(words, [(0, len(words))]).codes)


def _is_passage(text: str) -> bool:
    """A few words, or a list of names, is not a passage in another language."""
    letters = "".join(WORD.findall(NAME_OR_CODE.sub("", text[:SAMPLE_CHARACTERS])))
    return len(letters.encode("utf-8", "replace")) >= LEAST_BYTES


def _leaning(piece: str) -> float:
    """Returns how much likelier a piece is in some other language than in English, in nats."""
    piece = piece.replace(ZERO_WIDTH_SPACE, "")
    if piece.count(" ") >= 3 and english_share(piece) >= PLAINLY_ENGLISH:
        return SURELY_ENGLISH
    scores = _identifier().rank(NAME_OR_CODE.sub("", piece))
    english = next(score for language, score in scores if language in LIKE_ENGLISH)
    other = next(score for language, score in scores if language not in LIKE_ENGLISH)
    return float(other - english)


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


def _switch_cost(text: str, start: int) -> float:
    """Returns the cost of a change of language at `start`. One is likelier where a line begins."""
    begins_line = text[max(0, start - 1) : start] in "\r\n"
    return SWITCH_COST - LINE_DISCOUNT if begins_line else SWITCH_COST


def _likeliest_languages(leanings: Sequence[float], costs: Sequence[float]) -> list[bool]:
    """Says which pieces are foreign, by Viterbi's algorithm.

    `costs` are those of a change before each piece, so a short piece follows its neighbours.
    """
    leads = []  # how far the best path that ends foreign is ahead of the best that ends in English
    lead = 0.0
    for leaning, cost in zip(leanings, costs, strict=True):
        lead = max(-cost, min(lead, cost)) + leaning
        leads.append(lead)
    backwards = []
    foreign = False
    for lead, cost in zip(reversed(leads), reversed([*costs[1:], 0.0]), strict=True):
        if abs(lead) > cost:
            foreign = lead > 0
        backwards.append(foreign)
    return backwards[::-1]
