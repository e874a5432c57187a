"""Parses XML and HTML, and opens the ZIP archives that hold them, within limits and without looking outside."""

import html.entities
import io
import posixpath
import zipfile
import zlib
from urllib.parse import unquote

from lxml import etree

from styleseam.errors import StyleseamError
from styleseam.formats.readers.flow import Element

MAX_PARTS = 10_000
MAX_UNPACKED_BYTES = 300_000_000
MAX_XML_BYTES = 50_000_000  # parsed, it takes over ten times that
TOO_MUCH = (etree.ErrorTypes.ERR_RESOURCE_LIMIT, etree.ErrorTypes.ERR_ENTITY_LOOP)  # libxml2 enforces these
# What zipfile, zlib and lxml raise on a bad file, and KeyError for a part that is not there.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, KeyError, etree.XMLSyntaxError)
QUIET = {"no_network": True, "remove_comments": True, "remove_pis": True}


def parse_xml(name: str, source: bytes | str) -> Element:
    """Raises `etree.XMLSyntaxError`, for the caller to put in the words of its format."""
    data, encoding = (source.encode(), "utf-8") if isinstance(source, str) else (source, None)
    parser = etree.XMLParser(encoding=encoding, resolve_entities=False, load_dtd=False, **QUIET)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if error.code in TOO_MUCH:
            limits = "256 levels of nesting, 10 MB of text in one element, and no entities that multiply"
            raise StyleseamError(f"{name}: its XML is past the limits of {limits}; save it as .txt") from error
        raise


def parse_html(name: str, text: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, **QUIET)  # old pages leave hundreds of tags open
    root = etree.fromstring(text.encode("utf-8", "replace"), parser)
    if parser.error_log.filter_types(TOO_MUCH):  # the parser would drop the rest
        raise StyleseamError(f"{name}: nested deeper than the limit of 2,048 levels; save it as .txt")
    return etree.Element("html") if root is None else root


def entity_warnings(root: Element) -> list[str]:
    names = sorted({each.name for each in root.iter(etree.Entity) if f"{each.name};" not in html.entities.html5})
    return [f"has entities of its own, such as &{names[0][:40]};, which were left out"] if names else []


class Archive:
    """Nothing is written to disk, and only the parts that hold text are unpacked."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name, self._zip, self._unpacked = name, zipfile.ZipFile(io.BytesIO(data)), 0
        parts = self._zip.infolist()
        if len(parts) > MAX_PARTS:
            raise StyleseamError(f"{name}: holds more than the limit of {MAX_PARTS:,} files; split it")
        self._check(sum(part.file_size for part in parts), MAX_UNPACKED_BYTES, "")
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in parts}

    def __contains__(self, path: str) -> bool:
        return path.lower() in self._parts

    def read(self, path: str) -> bytes:
        part = self._parts[path.lower()]
        self._unpacked += part.file_size
        self._check(self._unpacked, MAX_XML_BYTES, " of XML")
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile cannot bound the others
            raise zipfile.BadZipFile(path)
        with self._zip.open(part) as file:
            return file.read(part.file_size)

    def xml(self, path: str) -> Element:
        return parse_xml(self.name, self.read(path))

    def _check(self, size: int, limit: int, what: str) -> None:
        if size > limit:
            raise StyleseamError(f"{self.name}: unpacks to more than the limit of {limit // 10**6} MB{what}; split it")


def linked(source: str, target: str) -> str:
    """The part of an archive that a link in the part `source` names."""
    path = posixpath.join("/", posixpath.dirname(source), unquote(target.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")
