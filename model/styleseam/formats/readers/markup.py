"""Parses XML and opens the ZIP archives that hold it, within limits and without looking outside."""

import html.entities
import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from styleseam.errors import StyleseamError
from styleseam.formats.readers.flow import Element

MAX_PARTS = 10_000
MAX_UNPACKED_BYTES = 300_000_000
MAX_XML_BYTES = 50_000_000  # parsed, it takes over ten times that
# libxml2 enforces these limits.
TOO_MUCH = (etree.ErrorTypes.ERR_RESOURCE_LIMIT, etree.ErrorTypes.ERR_ENTITY_LOOP)
# What zipfile, zlib and lxml raise on a bad file, and KeyError for a part that is not there.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    KeyError,
    etree.XMLSyntaxError,
)
QUIET = {"no_network": True, "remove_comments": True, "remove_pis": True}


def parse_xml(name: str, source: bytes | str) -> Element:
    """Parses XML. It raises `etree.XMLSyntaxError`, for the caller to put in its format's words."""
    encoding = None
    if isinstance(source, str):
        encoding = "utf-8"
        source = source.encode(encoding)
    parser = etree.XMLParser(encoding=encoding, resolve_entities=False, load_dtd=False, **QUIET)
    try:
        return etree.fromstring(source, parser)
    except etree.XMLSyntaxError as error:
        if error.code in TOO_MUCH:
            limits = (
                "256 levels of nesting, 10 MB of text in one element, and no entities that multiply"
            )
            raise StyleseamError(
                f"{name}: its XML is past the limits of {limits}; save it as .txt"
            ) from error
        raise


def entity_warnings(root: Element) -> list[str]:
    """Warns of entities that the file declares for itself, because they are not expanded."""
    names = [
        entity.name
        for entity in root.iter(etree.Entity)
        if f"{entity.name};" not in html.entities.html5
    ]
    if not names:
        return []
    return [f"has entities of its own, such as &{min(names)[:40]};, which were left out"]


class Archive:
    """Reads a ZIP archive in memory, and unpacks only the parts that are asked for."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._unpacked = 0
        parts = self._zip.infolist()
        if len(parts) > MAX_PARTS:
            raise StyleseamError(
                f"{name}: holds more than the limit of {MAX_PARTS:,} files; split it"
            )
        self._check(sum(part.file_size for part in parts), MAX_UNPACKED_BYTES, "")
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in parts}

    def __contains__(self, path: str) -> bool:
        return path.lower() in self._parts

    def __iter__(self) -> Iterator[str]:
        """Yields the paths of the parts, in lower case."""
        return iter(self._parts)

    def read(self, path: str) -> bytes:
        """Unpacks a part. The letter case of its path does not matter."""
        part = self._parts[path.lower()]
        self._unpacked += part.file_size
        self._check(self._unpacked, MAX_XML_BYTES, " of XML")
        # zipfile cannot bound what the other methods unpack to.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile(path)
        with self._zip.open(part) as file:
            return file.read(part.file_size)

    def xml(self, path: str) -> Element:
        """Unpacks and parses a part."""
        return parse_xml(self.name, self.read(path))

    def _check(self, size: int, limit: int, what: str) -> None:
        if size > limit:
            raise StyleseamError(
                f"{self.name}: unpacks to more than the limit of {limit // 10**6} MB{what}; "
                "split it"
            )


def linked(source: str, target: str) -> str:
    """Returns the part of an archive that a link in the part `source` names."""
    path = posixpath.join("/", posixpath.dirname(source), unquote(target.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")
