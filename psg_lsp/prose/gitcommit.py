"""Git commit messages: a subject and a body, less comments, trailers and the diff."""

import re

from psg_lsp.prose import plain
from psg_lsp.prose.builder import Builder, mask
from psg_lsp.prose.sentence import Role

_END = re.compile(r"(?m)^(?:. -+ >8 -+|diff --git )|\Z")
_COMMENT = re.compile(r"(?m)^#.*")
_NO_PROSE = re.compile(
    r"(?m)^(?:#|\w+(?:-\w+)+: |(?:Fixes|Closes|Refs|Link|Bug|Cc): |(?: {4}|\t)).*"
)
_SUBJECT = re.compile(
    r"\s*(?:(?:fixup|squash|amend)! |\[[^\]\n]*\] |[\w/.-]+(?:\([^)\n]*\))?!?: )*([^\r\n]*)"
)


def read(out: Builder) -> None:
    end = next(_END.finditer(out.source)).start()
    out.comments += [match.span() for match in _COMMENT.finditer(out.source, 0, end)]
    subject = next(_SUBJECT.finditer(mask(out.source, _COMMENT, " "), 0, end))
    out.start_block(Role.HEADING)
    out.text(*subject.span(1))
    out.source = mask(out.source, _NO_PROSE, " ")
    for start, stop, role in plain.blocks(out, subject.end(), end):
        out.start_block(role)
        out.text(start, stop)
