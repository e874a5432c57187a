"""Reads an EPUB's chapters, in the order of its spine."""

from collections.abc import Iterator

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document, Part
from styleseam.formats.readers.flow import attributes
from styleseam.formats.readers.markup import Archive, linked
from styleseam.formats.readers.web import LABELS, html_paragraphs
from styleseam.formats.text import decode_markup

CONTAINER, ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
GUIDE = LABELS | {"title-page": "front matter", "cover": "front matter", "notes": "note", "index": "contents"}


def read_epub(archive: Archive) -> Document:
    source = attributes(archive.xml(CONTAINER).find(".//{*}rootfile"))["full-path"]
    package = archive.xml(source)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    paths = {key: linked(source, item.get("href", "")) for key, item in items.items()}
    listed = (each.get("idref") for each in package.iterfind("{*}spine/{*}itemref"))
    spine = list(dict.fromkeys(paths.get(key, "") for key in listed))
    locked = archive.xml(ENCRYPTION).iter("{*}CipherReference") if ENCRYPTION in archive else []
    if {linked("", each.get("URI", "")) for each in locked} & set(spine):  # fonts are often listed, and do no harm
        raise StyleseamError(f"{archive.name}: the EPUB is encrypted (DRM); use a copy without it")
    reasons = {
        linked(source, each.get("href", "")): GUIDE.get(each.get("type", ""))
        for each in package.iterfind("{*}guide/{*}reference")
        if "#" not in each.get("href", "")  # a place inside a file says nothing about the rest of it
    }
    reasons |= {paths[key]: "contents" for key, item in items.items() if "nav" in item.get("properties", "").split()}
    pictures = {paths[key] for key, item in items.items() if item.get("media-type", "").startswith("image/")}
    chapters = [path for path in spine if path in archive and path not in pictures]

    def parts() -> Iterator[Part]:
        for path in chapters:
            for text, reason in html_paragraphs(archive.name, decode_markup(archive.read(path), archive.name)):
                yield text, reasons.get(path) or reason

    missing = sum(path not in archive for path in spine)
    return Document.joined(archive.name, parts(), [f"lacks {missing} of the chapters that it lists"] * bool(missing))
