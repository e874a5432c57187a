"""Reads one mail: its sender's own words, without what it quotes, forwards or appends."""

import email
import email.errors
import email.header
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message

from styleseam.errors import StyleseamError
from styleseam.formats import replies
from styleseam.formats.document import Document, Part
from styleseam.formats.readers.web import mail_paragraphs
from styleseam.formats.text import decode

MAX_PARTS = 1000
DEEPEST = 20
LONGEST_SUBJECT = 2000
LONGEST_NOTICE = 2000  # characters of a paragraph in which a disclaimer or a card is looked for
SEPARATOR = re.compile(r"^-- ?$", re.MULTILINE)
SIGN_OFF = re.compile(
    r"^(?:(?:(?:with )?(?:best|kind|warm)(?:est)? )?(?:regards|wishes)|best|cheers"
    r"|(?:many )?thanks|thank you"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|sincerely yours)[,.!]? *\n",
    re.IGNORECASE | re.MULTILINE,
)
DISCLAIMER = re.compile(
    r"(?=.*\b(?:this|the) (?:e-?mail|message|communication|transmission)\b)"
    r"(?=.*\b(?:confidential|privileged)\b)"
    r".*\b(?:intended (?:recipient|solely|only)|in error)\b"
    r"|You received this (?:message|e-?mail) because",
    re.IGNORECASE,
)


def read_mail(name: str, data: bytes) -> Document:
    """Reads a mail. Its subject is a heading, and its attachments get a warning."""
    message = _parse(name, data)
    paragraphs = []
    attachments = 0
    for part in _leaves(name, message, 0):
        if _is_body(part):
            paragraphs += _paragraphs(name, part)
        else:
            attachments += 1
    warnings = []
    if attachments:
        noun = "attachment" if attachments == 1 else "attachments"
        warnings.append(f"has {attachments} {noun}, which styleseam did not read")
    return Document.joined(name, [(_subject(message), "heading"), *_own(paragraphs)], warnings)


def _parse(name: str, data: bytes) -> Message:
    """Parses one mail, and refuses what is no mail, is encrypted or is past the limits."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):  # saved again by an editor
        data = decode(data, name).encode()
    data = re.sub(rb"\r\n?", b"\n", data).lstrip()
    # A relay may pad a soft line break, and `email` then misses it.
    data = re.sub(rb"=[ \t]+\n", b"=\n", data)
    if len(re.findall(rb"(?im)^content-type:", data)) > MAX_PARTS:
        raise StyleseamError(
            f"{name}: has more than the limit of {MAX_PARTS:,} parts; save its text as .txt"
        )
    # The parser recurses, so this comes before it.
    if len(re.findall(rb"(?im)^content-type:\s*multipart/", data)) > 5 * DEEPEST:
        raise _too_deep(name)
    if data.startswith(b"From ") and re.search(rb"\n\nFrom \S+ [^\n]{0,60}\d{4}\n[\w-]+:", data):
        raise StyleseamError(f"{name}: a mailbox of several messages; save each as an .eml")
    message = email.message_from_bytes(data)
    if not any(field in message for field in ("From", "To", "Subject", "Date", "Content-Type")):
        raise StyleseamError(
            f"{name}: not a mail, for it has no header; if it is plain text, name it .txt"
        )
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise StyleseamError(f"{name}: the mail is encrypted; save its text as .txt")
    return message


def _too_deep(name: str) -> StyleseamError:
    return StyleseamError(
        f"{name}: its parts are nested deeper than the limit of {DEEPEST}; save its text as .txt"
    )


def _subject(message: Message) -> str:
    """Decodes the subject as far as it can. It is never judged, so a fault in it is no error."""
    subjects = (value for field, value in message.raw_items() if field.lower() == "subject")
    raw = next(subjects, "")[:LONGEST_SUBJECT]
    with suppress(StyleseamError, UnicodeError, LookupError, email.errors.MessageError):
        raw = decode(raw.encode("ascii", "surrogateescape"), "")
        raw = str(email.header.make_header(email.header.decode_header(raw)))
    return " ".join(raw.encode("utf-8", "replace").decode().split())


def _is_body(part: Message) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and part.get_content_disposition() != "attachment" and not part.get_filename()


def _leaves(name: str, part: Message, depth: int) -> list[Message]:
    """Lists the parts that hold no others. Of alternatives, it takes the first that has text."""
    if depth > DEEPEST:
        raise _too_deep(name)
    if part.get_content_maintype() != "multipart":
        return [part]
    if not part.is_multipart():
        raise StyleseamError(f"{name}: a damaged mail, whose parts cannot be found; save it again")
    found = [
        _leaves(name, child, depth + 1)
        for child in part.get_payload()
        if isinstance(child, Message)
    ]
    if part.get_content_subtype() == "alternative":
        return next(filter(_has_text, found), [])
    return [leaf for leaves in found for leaf in leaves]


def _has_text(leaves: list[Message]) -> bool:
    return any(_is_body(leaf) and _bytes(leaf).strip() for leaf in leaves)


def _bytes(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _paragraphs(name: str, part: Message) -> list[Part]:
    text = re.sub(r"\r\n?", "\n", decode(_bytes(part), name, part.get_content_charset()))
    if part.get_content_subtype() == "html":
        return mail_paragraphs(name, text)
    if str(part.get_param("format")).lower() == "flowed":
        # A space before a line end says that the line goes on.
        joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(r"(?m)^(?!>|-- $)(.+) \n(?=[^>\n])", rf"\1{joint}", text)
    return [
        (paragraph.strip("\n"), None)
        for paragraph in re.split(r"\n[ \t\xa0]*\n", text)
        if paragraph.strip()
    ]


def _own(parts: list[Part]) -> Iterator[Part]:
    """Marks what only a mail's shape gives away. `replies` finds the rest, as in any text."""
    in_signature = False
    signed = False
    for text, reason in _mark_earlier_mail(parts):
        if reason == "quotation" or text.startswith(">"):
            in_signature = False
            signed = False
            yield text, reason
        elif reason:
            yield text, reason
        elif (
            DISCLAIMER.match(" ".join(text[:LONGEST_NOTICE].split()))
            or in_signature
            or (signed and _is_card(text))
        ):
            yield text, "signature"
        elif separator := SEPARATOR.search(text):
            in_signature = True
            yield text[: separator.start()].rstrip(), None
            yield text[separator.start() :], "signature"
        elif (sign_off := SIGN_OFF.search(text + "\n")) and _is_card(text[sign_off.end() :]):
            signed = True
            yield text[: sign_off.end()].rstrip(), None
            yield text[sign_off.end() :], "signature"
        else:
            signed = False
            yield text, None


def _mark_earlier_mail(parts: list[Part]) -> Iterator[Part]:
    """Marks all that follows the beginning of an earlier mail, however long the reply is."""
    quoting = False
    for index, (text, reason) in enumerate(parts):
        if reason:
            yield text, reason
        elif quoting:
            yield text, "quotation"
        elif _is_introduction(text):
            following, why = parts[index + 1] if index + 1 < len(parts) else ("", None)
            # Below a quotation that is marked, the sender may go on.
            quoting = not why and not following.startswith(">")
            yield text, "quotation"
        else:
            start = replies.earlier_mail(text, 0, len(text))
            quoting = start < len(text) and not text.rstrip().endswith((":", "："))
            yield text[:start].rstrip(), None
            yield text[start:], "quotation"


def _is_introduction(text: str) -> bool:
    """Tells whether a paragraph is only a line such as "On 3 May 2025 at 9:12, Ann wrote:"."""
    is_short = len(text) <= replies.LONGEST_INTRODUCTION and text.count("\n") <= 1
    if not is_short or not text.rstrip().endswith((":", "：")):
        return False
    first, _, second = text.partition("\n")
    if replies.is_dated_introduction(second):  # the first line is the sender's own
        return False
    return not first.startswith(">") and replies.is_dated_introduction(text)


def _is_card(text: str) -> bool:
    """Tells a name, a post and an address: short lines, with no sentence among them."""
    for line in text[:LONGEST_NOTICE].split("\n"):
        words = line.split()
        common_words = sum(word.islower() and word.isalpha() for word in words)
        if len(words) > 12 or common_words > 2:
            return False
    return True
