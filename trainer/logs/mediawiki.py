"""MediaWiki history dumps, plain or compressed."""

import lzma
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError, iterparse

import mwparserfromhell
from mwparserfromhell import nodes

from psg_lsp.errors import PsgError
from psg_lsp.text import PLACEHOLDER
from trainer.files import OPENERS
from trainer.logs.revision import Filters, Revision

_SILENT_TAGS = {"ref", "references", "gallery", "table", "pre", "syntaxhighlight", "source"}
_OPAQUE_TAGS = {"code", "math", "tt", "nowiki", "chem", "sub", "sup"}
_NO_PROSE = re.compile(r"[ |!{}]|#REDIRECT|__", re.IGNORECASE)  # How such a line opens.


def read(path: Path, filters: Filters) -> Iterator[Revision]:
    """The edits of articles. Talk pages and the like are passed over."""
    title, is_article, previous = "", True, None
    try:
        with OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            events = iterparse(file, ("start", "end"))
            _, root = next(events)
            if not root.tag.endswith("mediawiki"):
                raise PsgError(f"{path}: not a MediaWiki dump")
            page = root
            for event, element in events:
                name = element.tag.rpartition("}")[2]
                if name == "page" and event == "start":
                    root.clear()
                    page, is_article, previous = element, True, None
                elif event == "start":
                    continue
                elif name == "title":
                    title = element.text or ""
                elif name == "ns":
                    is_article = element.text == "0"
                elif name == "revision":
                    number, time, user, comment, text = (
                        element.findtext("{*}" + field, "")
                        for field in (
                            "id",
                            "timestamp",
                            "contributor/{*}username",
                            "comment",
                            "text",
                        )
                    )
                    page.clear()
                    wanted = (
                        is_article
                        and filters.takes_path(title)
                        and filters.takes(time, user, comment)
                    )
                    if wanted and previous and text:
                        before, after = _changed(previous, text), _changed(text, previous)
                        yield Revision(before, after, title, number, all_read=False)
                    previous = text or previous
    except (ParseError, EOFError, lzma.LZMAError) as error:
        raise PsgError(f"{path}: not a whole MediaWiki dump: {error}") from None


def _changed(text: str, other: str) -> str:
    """The paragraphs of `text` that `other` lacks, as plain text. In wikitext each is one line."""
    common = set(other.split("\n"))
    lines = (line for line in text.split("\n") if line not in common and not _NO_PROSE.match(line))
    return "\n\n".join(_plain(mwparserfromhell.parse(line)).strip() for line in lines)


def _plain(code: Any) -> str:
    return "".join(map(_plain_node, code.nodes)) if code else ""


def _plain_node(node: Any) -> str:
    match node:
        case nodes.Text():
            return str(node)
        case nodes.HTMLEntity():
            return node.normalize()
        case nodes.Heading():
            return _plain(node.title)
        case nodes.Wikilink() if not re.match(r"\w+:\S", str(node.title)):
            return _plain(node.text or node.title)
        case nodes.ExternalLink():
            return _plain(node.title) or PLACEHOLDER
        case nodes.Tag() if str(node.tag).lower() not in _SILENT_TAGS:
            return PLACEHOLDER if str(node.tag).lower() in _OPAQUE_TAGS else _plain(node.contents)
        case nodes.Template():
            return PLACEHOLDER
    return ""
