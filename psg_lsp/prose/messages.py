"""Informal plain text, in which each line is a message unless it is plainly wrapped."""

import re
from itertools import pairwise

from psg_lsp.prose import plain
from psg_lsp.prose.builder import Builder

_LINE = re.compile(r"[^\r\n]+")
_FINISHED = re.compile(r"(?s)\W*[A-Z].*[.!?:]\W*")


def read(out: Builder) -> None:
    plain.unquote(out)
    for start, end, role in plain.blocks(out, 0, len(out.source)):
        lines = list(_LINE.finditer(out.source, start, end))
        width = max((len(line[0]) for line in lines), default=0)
        full = all(
            len(line[0]) + len(following[0].strip().partition(" ")[0]) >= max(0.8 * width, 40)
            for line, following in pairwise(lines)
        )
        wrapped = full and _FINISHED.fullmatch(out.source, start, end)
        for span in [(start, end)] if wrapped else [line.span() for line in lines]:
            out.start_block(role)
            out.text(*span)
    out.end_block()
    for block in out.blocks:
        block.marked_up = False
