"""Plain text, hard-wrapped or not. Comments and commit messages are read the same way."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from psg_lsp.prose.builder import Builder, mask
from psg_lsp.prose.sentence import Role
from psg_lsp.prose.switches import SWITCH
from psg_lsp.text import PLACEHOLDER

Line = tuple[int, int]  # Offsets in the source, without the line end.
Block = tuple[int, int, Role]

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_QUOTING = re.compile(r"(?m)^(?!>>> )>[> ]*")
MARKER = re.compile(r"\s*(?P<marker>(?:[-*+\u2022]|#+|\(?\d{1,3}[.)]|\(?[a-z]\))\s+)?")
_CODE = re.compile(
    r"^(?:\$|>>>|\.\.\.) |[{}]\s*$|\);\s*$|^[\w.\[\]]+ ?[-+:]?= ?\S|^[\w.]+\(.*\)$|\S {4,}\S|\|.*\|"
)
_ENDED = re.compile(r"[.!?:\u3002][\"')\u201d]*\s*$")
_NARROWEST_WRAP = 40


def unquote(out: Builder) -> None:
    out.source = mask(out.source, _QUOTING, " ")


def read(out: Builder) -> None:
    unquote(out)
    for start, end, role in blocks(out, 0, len(out.source)):
        out.start_block(role)
        out.text(start, end)


def looks_like_code(line: str) -> bool:
    return len(line) < 200 and bool(_CODE.search(line)) and not _ENDED.search(line)


def blocks(
    out: Builder,
    start: int,
    end: int,
    is_code: Callable[[str], bool] = looks_like_code,
    marker: re.Pattern[str] = MARKER,
) -> Iterator[Block]:
    """The paragraphs, list items and titles of a stretch of the source."""
    source = out.source
    fenced = False

    def is_prose(line: Line) -> bool:
        nonlocal fenced
        text = source[line[0] : line[1]].strip()
        if text.startswith("```") and text.count("```") == 1:
            fenced = not fenced and out.find("```", line[1], end) >= 0
            return False
        if not fenced and SWITCH.fullmatch(text.strip("[]# ")):
            out.comments.append(line)
            return False
        has_words = PLACEHOLDER in text or any(map(str.isalnum, text))
        return not fenced and has_words and not is_code(text)

    lines = (match.span(1) for match in _LINE.finditer(source, start, end) if match[0])
    for prose, group in groupby(lines, is_prose):
        if prose:
            yield from _split_paragraph(source, list(group), marker)


def _split_paragraph(source: str, lines: list[Line], marker: re.Pattern[str]) -> Iterator[Block]:
    width = max(_NARROWEST_WRAP, *(len(source[start:end].strip()) for start, end in lines))
    block: Block | None = None
    previous = ""
    for start, end in lines:
        leader = marker.match(source, start, end)
        assert leader
        line = source[leader.end() : end].strip()
        if block and not leader["marker"] and not _breaks(previous, line, width):
            block = block[0], end, block[2]
        else:
            if block:
                yield block
            block = leader.end(), end, Role.ITEM if leader["marker"] else Role.PARAGRAPH
        previous = line
    if block:
        yield block


def _breaks(line: str, following: str, width: int) -> bool:
    """Whether the writer ended `line` on purpose, as a title or an entry, and did not just wrap."""
    if not line or not following[:1].isupper():
        return False
    if len(line) > 120 or _ENDED.search(line):
        return len(line) > 120 or line.endswith(":")
    last = line.split()[-1]
    leads_on = line.endswith(",") or (last.islower() and len(last) <= 3 and line.count(" ") > 1)
    return len(line) + len(following.split()[0]) < 0.75 * min(width, 100) and not leads_on
