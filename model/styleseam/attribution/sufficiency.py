"""Says whether enough of a text is left for an index, once other people's words are set aside."""

from styleseam.own_words import OwnWords
from styleseam.own_words.choice import LANGUAGE, QUOTATION
from styleseam.stylometry.tokens import count_words

LEAST_WORDS = 20


def shortfall(own: OwnWords) -> str | None:
    """Returns a phrase that says why too little is left, or None if there is enough.

    A text that is merely short is enough, for its answer allows for its length. The scraps beside
    a longer quotation or prompt, such as a name and a date, are not.
    """
    left = count_words(own.prose)
    if not left:
        reasons = {span.reason for span in own.passed_over}
        return "is all quotation" if reasons == {QUOTATION} else own.why_empty
    if left >= LEAST_WORDS:
        return None
    text = own.document.text
    set_aside = sum(count_words(text[span.start : span.end]) for span in own.set_aside)
    return own.why_empty if set_aside > left else None


def is_foreign(own: OwnWords) -> bool:
    """Says whether some of a text was set aside for its language."""
    return any(span.reason == LANGUAGE for span in own.set_aside)
