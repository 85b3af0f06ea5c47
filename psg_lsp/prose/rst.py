"""reStructuredText, with Sphinx's directives and roles. Drawn tables are passed over."""

import re

from psg_lsp.prose import scanner as rules
from psg_lsp.prose.builder import Builder
from psg_lsp.prose.scanner import Scanner
from psg_lsp.prose.sentence import Role

INLINE_RULES: list[tuple[str, rules.Action]] = [
    (r"``[\s\S]{1,600}?``", rules.opaque),
    (r"(?<![\w`])`([^`<]{1,300}?)\s+<[^`<>]{1,500}>`__?", rules.body),
    (
        r"(?::[\w.+-]{1,30}){0,2}:?`[^`]{1,400}`(?:__?|:\w+:)?|\|[^\s|][^|\n]{0,60}\|_{0,2}",
        rules.opaque,
    ),
    (r"\s?\[(?:\d+|#[\w-]*|\*)\]_", rules.hidden),
    (r"\[[\w.-]+\]_", rules.opaque),
    (r"(?<=[^\W_])__?(?![\w(])", rules.hidden),
    (r"\\\s", rules.hidden),
    (r"\\.", rules.escaped),
    (r"(?<=\S)::\s*\Z", rules.spelled(":")),
    (r"\s*+::\s*\Z", rules.hidden),
    (r"(?<![\w*])\*\*?(?=\S)([^*]{1,400})(?<=\S)\*\*?(?!\w)", rules.body),
]
_INLINE = Scanner(r"[`:|\[_\\*]|\s[\[:]", INLINE_RULES)

_LINE = re.compile(r"([ \t]*)([^\r\n]*)(?:\r\n?|\n|\Z)")
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1{2,}\s*$|(?:==|--|~~|\^\^)$")
_DIRECTIVE = re.compile(r"\.\. +(?:\w+:)?([\w-]+):: *")
_MARKER = re.compile(r"(?:[-*+\u2022|]|\(?(?:\d+|#|[a-z])[.)]|:[^:`\n]+:|\.\. \[[^\]]+\])(?: +|$)")
_UNTIL_BLANK = re.compile(r">>>|\+[-=]{2,}|--?\w[\w-]*(?:[ ,=]\S+)*(?:  |$)")
_TABLE_RULE = re.compile(r"=+(?: +=+)+\s*$")
_HEADER = re.compile(r"\s*(?:[\w-]+: .*\n){2}")  # As in a PEP, or an email.
# In these the prose starts on the directive's own line.
_ADMONITIONS = set(
    "attention caution danger error hint important note tip warning seealso todo".split()
)
# In these it starts after the arguments and options. Any other directive is passed over whole.
_CONTAINERS = set(
    "admonition topic sidebar figure container compound epigraph highlights only glossary "
    "list-table versionadded versionchanged deprecated deprecated-removed impl-detail "
    "module function class method classmethod staticmethod attribute property data "
    "exception decorator describe option envvar confval object member type macro var tab "
    "tab-set tab-item dropdown".split()
)


def read(out: Builder) -> None:
    source = out.source
    lines = [(m.start(2), len(m[1].expandtabs()), m[2].rstrip()) for m in _LINE.finditer(source)]
    lines += [(len(source), 0, "")] * 2

    def past_blank(at: int) -> int:
        while lines[at][2]:
            at += 1
        return at

    def past_indented(at: int, indent: int) -> int:
        while at < len(lines) - 2 and (not lines[at][2] or lines[at][1] > indent):
            at += 1
        return at

    at = past_blank(not lines[0][2]) if _HEADER.match(source) else 0
    while at < len(lines) - 2:
        start, indent, text = lines[at]
        directive = _DIRECTIVE.match(text)
        marker = directive if directive and directive[1] in _ADMONITIONS else _MARKER.match(text)
        if not text or _ADORNMENT.match(text) or text == "::":
            at = past_indented(at + 1, indent) if text == "::" else at + 1
        elif _TABLE_RULE.match(text):
            # Rows may have blank lines between them. The table ends on a rule.
            closing = (
                n for n in range(at + 1, min(at + 300, len(lines) - 1)) if not lines[n + 1][2]
            )
            at = past_blank(next((n for n in closing if _TABLE_RULE.match(lines[n][2])), at))
        elif _UNTIL_BLANK.match(text) or (directive and directive[1] in _CONTAINERS):
            at = past_blank(at)
        elif not marker and (text == ".." or text.startswith((".. ", "__ "))):
            out.comments.append((start, start + len(text)))
            at = past_indented(at + 1, indent)
        elif _ADORNMENT.match(lines[at + 1][2]) and lines[at + 1][1] <= indent:
            _INLINE.scan_block(out, start, start + len(text), Role.HEADING)
            if out.blocks and out.blocks[-1].pieces[0].start >= start:
                out.blocks[-1].room = max(len(lines[at + 1][2]) - len(text), 0)
            at += 2
        else:
            offset = marker.end() if marker else 0
            while inner := _MARKER.match(text, offset) if marker else None:  # As in "* - cell".
                offset = inner.end()
            last = at
            while (following := lines[last + 1])[2] and (
                following[1] > indent and not _MARKER.match(following[2])
                if marker
                else following[1] == indent
            ):
                last += 1
            # A line with a deeper one straight after it is the term of a definition.
            is_item = (marker and not directive) or lines[last + 1][2]
            end = lines[last][0] + len(lines[last][2])
            _INLINE.scan_block(out, start + offset, end, Role.ITEM if is_item else Role.PARAGRAPH)
            at = last + 1
            if source.endswith("::", start + offset, end):
                hanging = offset if lines[last][0] == start and not directive else 0
                at = past_indented(at, lines[last][1] + hanging)
