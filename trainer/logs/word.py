"""Word files: the text with the tracked changes rejected, and with them accepted."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import BadZipFile, ZipFile

from psg_lsp.errors import PsgError
from psg_lsp.text import PLACEHOLDER
from trainer.logs.revision import Filters, Revision

_PARTS = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
_LARGEST_PART = 100_000_000
_ADDED, _REMOVED = ("ins", "moveTo"), ("del", "moveFrom")
_SPELLED = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_SPELLED |= dict.fromkeys(("oMath", "drawing", "pict", "object", "sym"), PLACEHOLDER)


def read(path: Path, filters: Filters) -> Iterator[Revision]:
    before, after = texts(path, filters)
    if before != after:
        yield Revision(before, after, path.name)


def texts(path: Path, filters: Filters) -> tuple[str, str]:
    """Changes that the filters pass over count as made already."""
    try:
        with ZipFile(path) as archive:
            names = [name for name in _PARTS if name == _PARTS[0] or name in archive.namelist()]
            if any(archive.getinfo(name).file_size > _LARGEST_PART for name in names):
                raise PsgError(f"{path}: too large: the limit is {_LARGEST_PART:,} bytes of XML")
            roots = [fromstring(archive.read(name)) for name in names]
        before, after = (
            "".join(part for root in roots for part in _text(root, filters, accept))
            for accept in (False, True)
        )
    except (BadZipFile, KeyError, ParseError, RecursionError):
        raise PsgError(f"{path}: not a Word file (.docx), or damaged, or encrypted") from None
    return before, after


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _is_gone(element: Element, filters: Filters, accept: bool) -> bool:
    name = _name(element)
    if name not in _ADDED + _REMOVED:
        return False
    about = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
    made = accept or not filters.takes(about.get("date", "1970"), about.get("author", ""), "")
    return made == (name in _REMOVED)


def _text(element: Element, filters: Filters, accept: bool) -> Iterator[str]:
    name = _name(element)
    if name in ("t", "delText"):
        yield element.text or ""
    elif name in _SPELLED:
        yield _SPELLED[name]
    elif name not in ("pPr", "rPr", "Fallback") and not _is_gone(element, filters, accept):
        for child in element:
            yield from _text(child, filters, accept)
        # A paragraph's end is tracked too. Without it, the paragraph runs into the next.
        if name == "p" and not any(
            _is_gone(mark, filters, accept) for mark in element.iterfind("{*}pPr/{*}rPr/*")
        ):
            yield "\n\n"
