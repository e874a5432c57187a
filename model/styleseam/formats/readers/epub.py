"""Reads an EPUB's chapters, in the order of its spine."""

from collections.abc import Iterator

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document, Part
from styleseam.formats.readers import fiction
from styleseam.formats.readers.flow import Element, attributes
from styleseam.formats.readers.html_marks import LABELS
from styleseam.formats.readers.markup import Archive, linked
from styleseam.formats.readers.web import chapter_paragraphs
from styleseam.formats.text import decode_markup

CONTAINER = "META-INF/container.xml"
ENCRYPTION = "META-INF/encryption.xml"
GUIDE = LABELS | {
    "title-page": "front matter",
    "cover": "front matter",
    "notes": "note",
    "index": "contents",
}


def read_epub(archive: Archive) -> Document:
    """Reads a book. Chapters that it lists and lacks get a warning."""
    source = attributes(archive.xml(CONTAINER).find(".//{*}rootfile"))["full-path"]
    package = archive.xml(source)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    paths = {key: linked(source, item.get("href", "")) for key, item in items.items()}
    listed = (
        paths.get(entry.get("idref"), "") for entry in package.iterfind("{*}spine/{*}itemref")
    )
    spine = list(dict.fromkeys(listed))
    _refuse_encrypted(archive, spine)

    reasons = _guide(package, source)
    pictures = set()
    for key, item in items.items():
        if "nav" in item.get("properties", "").split():
            reasons[paths[key]] = "contents"
        if item.get("media-type", "").startswith("image/"):
            pictures.add(paths[key])
    chapters = [path for path in spine if path in archive and path not in pictures]
    is_fiction = fiction.is_fiction(
        subject.text or "" for subject in package.iterfind(".//{*}subject")
    )

    def parts() -> Iterator[Part]:
        for path in chapters:
            page = decode_markup(archive.read(path), archive.name)
            for text, reason in chapter_paragraphs(archive.name, page, is_fiction=is_fiction):
                yield text, reasons.get(path) or reason

    warnings = []
    if missing := sum(path not in archive for path in spine):
        warnings.append(f"lacks {missing} of the chapters that it lists")
    return Document.joined(archive.name, parts(), warnings)


def _refuse_encrypted(archive: Archive, spine: list[str]) -> None:
    """Refuses a book whose chapters are encrypted. Fonts often are, and that does no harm."""
    if ENCRYPTION not in archive:
        return
    encrypted = {
        linked("", reference.get("URI", ""))
        for reference in archive.xml(ENCRYPTION).iter("{*}CipherReference")
    }
    if encrypted.intersection(spine):
        raise StyleseamError(f"{archive.name}: the EPUB is encrypted (DRM); use a copy without it")


def _guide(package: Element, source: str) -> dict[str, str | None]:
    """Returns the reason to pass over each file that the book's guide names."""
    reasons = {}
    for reference in package.iterfind("{*}guide/{*}reference"):
        target = reference.get("href", "")
        if "#" not in target:  # a place inside a file says nothing about the rest of it
            reasons[linked(source, target)] = GUIDE.get(reference.get("type", ""))
    return reasons
