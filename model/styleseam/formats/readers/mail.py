"""Reads one mail: its sender's own words, without what it quotes, forwards or appends."""

import email
import email.errors
import email.header
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document, Part
from styleseam.formats.readers.web import html_paragraphs
from styleseam.formats.replies import DATED_INTRODUCTION
from styleseam.formats.text import decode

MAX_PARTS, DEEPEST, LONGEST_SUBJECT = 1000, 20, 2000
SEPARATOR = re.compile(r"^-- ?$", re.MULTILINE)
SIGN_OFF = re.compile(
    r"^(?:(?:(?:with )?(?:best|kind|warm)(?:est)? )?(?:regards|wishes)|best|cheers|(?:many )?thanks|thank you"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|sincerely yours)[,.!]? *\n",
    re.IGNORECASE | re.MULTILINE,
)
DISCLAIMER = re.compile(
    r"(?=.*\b(?:this|the) (?:e-?mail|message|communication|transmission)\b)(?=.*\b(?:confidential|privileged)\b)"
    r".*\b(?:intended (?:recipient|solely|only)|in error)\b|You received this (?:message|e-?mail) because",
    re.IGNORECASE,
)


def read_mail(name: str, data: bytes) -> Document:
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):  # saved again by an editor
        data = decode(data, name).encode()
    data = re.sub(rb"\r\n?", b"\n", data).lstrip()
    data = re.sub(rb"=[ \t]+\n", b"=\n", data)  # a relay may pad a soft line break, and `email` then misses it
    if len(re.findall(rb"(?im)^content-type:", data)) > MAX_PARTS:
        raise StyleseamError(f"{name}: has more than the limit of {MAX_PARTS:,} parts; save its text as .txt")
    if len(re.findall(rb"(?im)^content-type:\s*multipart/", data)) > 5 * DEEPEST:  # before the parser recurses
        raise _too_deep(name)
    if data.startswith(b"From ") and re.search(rb"\n\nFrom \S+ [^\n]{0,60}\d{4}\n[\w-]+:", data):
        raise StyleseamError(f"{name}: a mailbox of several messages; save each as an .eml")
    message = email.message_from_bytes(data)
    if not any(field in message for field in ("From", "To", "Subject", "Date", "Content-Type")):
        raise StyleseamError(f"{name}: not a mail, for it has no header; if it is plain text, name it .txt")
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise StyleseamError(f"{name}: the mail is encrypted; save its text as .txt")
    bodies, attached = [], 0
    for part in _leaves(name, message, 0):
        if _is_body(part):
            bodies += _paragraphs(name, part)
        else:
            attached += 1
    warnings = [f"has {attached} attachment{'s' * (attached > 1)}, which styleseam did not read"] * bool(attached)
    return Document.joined(name, [(_subject(message), "heading"), *_own(bodies)], warnings)


def _too_deep(name: str) -> StyleseamError:
    return StyleseamError(f"{name}: its parts are nested deeper than the limit of {DEEPEST}; save its text as .txt")


def _subject(message: Message) -> str:
    raw = next((value for field, value in message.raw_items() if field.lower() == "subject"), "")[:LONGEST_SUBJECT]
    with suppress(StyleseamError, UnicodeError, LookupError, email.errors.MessageError):  # it is never judged
        raw = decode(raw.encode("ascii", "surrogateescape"), "")
        raw = str(email.header.make_header(email.header.decode_header(raw)))
    return " ".join(raw.encode("utf-8", "replace").decode().split())


def _is_body(part: Message) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and part.get_content_disposition() != "attachment" and not part.get_filename()


def _leaves(name: str, part: Message, depth: int) -> list[Message]:
    """Of alternatives, the first that has any text, which is the plainest."""
    if depth > DEEPEST:
        raise _too_deep(name)
    if part.get_content_maintype() != "multipart":
        return [part]
    if not part.is_multipart():
        raise StyleseamError(f"{name}: a damaged mail, whose parts cannot be found; save it again")
    found = [_leaves(name, child, depth + 1) for child in part.get_payload() if isinstance(child, Message)]
    if part.get_content_subtype() == "alternative":
        found = [each for each in found if any(_is_body(leaf) and _bytes(leaf).strip() for leaf in each)][:1]
    return [leaf for each in found for leaf in each]


def _bytes(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _paragraphs(name: str, part: Message) -> list[Part]:
    text = re.sub(r"\r\n?", "\n", decode(_bytes(part), name, part.get_content_charset()))
    if part.get_content_subtype() == "html":
        return list(html_paragraphs(name, text, tables=False))
    if str(part.get_param("format")).lower() == "flowed":  # a space before a line end says that the line goes on
        joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(r"(?m)^(?!>|-- $)(.+) \n(?=[^>\n])", rf"\1{joint}", text)
    return [(each.strip("\n"), None) for each in re.split(r"\n[ \t\xa0]*\n", text) if each.strip()]


def _own(parts: list[Part]) -> Iterator[Part]:
    """What only a mail's shape gives away. `replies` finds the rest, as it does in any text."""
    after: str | None = None
    for (text, reason), (following, why) in zip(parts, [*parts[1:], ("", "")], strict=False):
        if reason or after == "quotation":
            yield text, reason or after
        elif DISCLAIMER.match(" ".join(text[:2000].split())):
            yield text, "signature"
        elif text.startswith(">") or DATED_INTRODUCTION.match(text):
            unmarked = not why and not following.startswith(">") and not re.search(r"(?m)^>", text)
            after = "quotation" if unmarked else None
            yield text, after
        elif after == "signature" or (after == "signed" and _is_card(text)):
            yield text, "signature"
        elif found := SEPARATOR.search(text):
            after = "signature"
            yield from ((text[: found.start()].rstrip(), None), (text[found.start() :], after))
        elif (found := SIGN_OFF.search(text + "\n")) and _is_card(text[found.end() :]):
            after = "signed"
            yield from ((text[: found.end()].rstrip(), None), (text[found.end() :], "signature"))
        else:
            after = None
            yield text, None


def _is_card(text: str) -> bool:
    """A name, a post and an address: short lines, with no sentence among them."""
    lines = [line.split() for line in text[:2000].split("\n")]
    return all(len(words) <= 12 and sum(word.islower() and word.isalpha() for word in words) <= 2 for words in lines)
