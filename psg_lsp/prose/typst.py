"""Typst. Code is passed over, and the content blocks inside it are read."""

import re

from psg_lsp.prose import scanner as rules
from psg_lsp.prose.builder import Builder
from psg_lsp.prose.scanner import BLANK_LINE, IN_PARAGRAPH, Match, Scanner

_STYLES = set("emph strong link text underline smallcaps highlight box".split())
_VANISHING = set("footnote h v index label".split())
_STATEMENTS = set("let set show import include if for while context".split())
_SKIP = r'\\.|"(?:\\.|[^"\\\n]){0,300}"|```[\s\S]{0,20000}?```|`[^`\n]*`|(?<!:)//.*'
_FIELD = re.compile(r"\.[a-zA-Z_][\w-]*")
_BRACKET_OR_END = re.compile(r"[(\[{\n;]|\Z")


def read(out: Builder) -> None:
    _SCANNER.scan(out, 0, len(out.source))


def _comment(scanner: Scanner, out: Builder, match: Match) -> int | None:
    if (end := out.find("*/", match.end(), match.endpos)) < 0:
        out.text(*match.span())
        return None
    out.comments.append((match.start(), end + 2))
    return end + 2


def _code(scanner: Scanner, out: Builder, match: Match) -> int:
    source, name, at, limit = out.source, match[1] or "", match.end(), match.endpos
    ends = rules.bracket_ends(source, _SKIP)

    def closes(opening: int, by: int = limit) -> bool:
        """Brackets of different kinds may cross, as in "[(])"."""
        return ends.get(opening, by + 1) <= by

    if name in _STATEMENTS:
        out.end_block()
        while (stop := _BRACKET_OR_END.search(source, at, limit)) and closes(stop.start()):
            at = ends[stop.start()]
        return stop.start() if stop else at
    groups = []
    while closes(at) or (field := _FIELD.match(source, at, limit)):
        if closes(at):
            groups.append((at, ends[at]))
        at = ends[at] if closes(at) else field.end() if field else at
    content = [(start + 1, end - 1) for start, end in groups if source[start] == "["]
    if name in _STYLES and content:
        scanner.scan(out, *content[-1])
        return at
    if name in _VANISHING:
        out.drop_space_before(at)
    elif (
        source[match.start() - 1 : match.start()] in "\n"
        and source[at : at + 1] in "\r\n"
        and groups
    ):
        out.end_block()
    else:
        out.placeholder(match.start(), at)
    for start, end in groups:
        while (start := source.find("[", start, end)) >= 0 and closes(start, end):
            scanner.scan_aside(out, start + 1, ends[start] - 1)
            start = ends[start]
    return at


def _display(scanner: Scanner, out: Builder, match: Match) -> None:
    rules.display(out, *match.span(), match[0][:-1].rstrip()[-1:])


_SCANNER = Scanner(
    r"^|[\\/`$<@#*_~\n-]",
    [
        (r"(?<!:)//.*", rules.comment),
        (r"/\*", _comment),
        (BLANK_LINE, rules.paragraph),
        (r"^[ \t]*```[\s\S]{0,20000}?```", rules.paragraph),
        (rf"```{IN_PARAGRAPH}{{0,2000}}?```|`[^`]{{0,300}}`|`", rules.opaque),
        (r"\$\s[^$]{0,2000}\s\$", _display),
        (rf"\$(?:(?!\$){IN_PARAGRAPH}){{0,600}}+\$|\$", rules.opaque),
        (r"^[ \t]*=+[ \t]+(.*)", rules.heading),
        (r"^[ \t]*(?:[-+]|\d+\.|/[ \t][^:\n]*:)[ \t]+", rules.item),
        (r" ?<[\w:.-]+>", rules.hidden),
        (r"(?<!\w)@[\w-]+(?:[:.][\w-]+)*(?:\[[^\]\n]*\])?", rules.opaque),
        (r"#([a-zA-Z_][\w-]*)?", _code),
        (r"\\u\{\w+\}", rules.opaque),
        (r"\\(?=\s)|~", rules.space),
        (r"\\.", rules.escaped),
        (r"---", rules.spelled("\u2014")),
        (r"--", rules.spelled("\u2013")),
        rules.emphasis("*_"),
    ],
)
