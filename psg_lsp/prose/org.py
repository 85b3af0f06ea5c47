"""Org."""

from psg_lsp.prose import scanner as rules
from psg_lsp.prose.builder import Builder
from psg_lsp.prose.scanner import BLANK_LINE, IN_PARAGRAPH, Match, Scanner

_BEFORE, _AFTER = r"(?<![^\s({'\"\[-])", r"(?![^\s.,;:!?')}\]\"\\-])"


def read(out: Builder) -> None:
    _SCANNER.scan(out, 0, len(out.source))


def _code_block(scanner: Scanner, out: Builder, match: Match) -> int:
    out.start_block()
    closing = f"#+{'END' if match[1].isupper() else 'end'}_{match[2]}"
    return rules.closed_end(out, match, closing)


_SCANNER = Scanner(
    r"^|[\[<{@$\\|=~*/_+\n-]| ::|src_|http",
    [
        (r"^[ \t]*#\+((?i:begin))_((?i:src|example|export|comment|verse))\b.*", _code_block),
        (r"^[ \t]*#\+(?i:title|subtitle|caption):[ \t]*(.*)", rules.heading),
        (r"^[ \t]*#(?:[ \t].*)?\r?$", rules.comment),
        (r"^[ \t]*:(?i:properties|logbook):[\s\S]{0,5000}?:(?i:end):", rules.paragraph),
        (r"^[ \t]*\\begin\{[\s\S]{0,5000}?\\end\{\w+\*?\}", rules.paragraph),
        (
            r"^[ \t]*(?:#\+|:[ \t\r\n]|:\w+:|\|-|-{5}|(?:SCHEDULED|DEADLINE|CLOSED|CLOCK):).*",
            rules.paragraph,
        ),
        (BLANK_LINE, rules.paragraph),
        (
            r"^\*+[ \t]+(?:(?:TODO|DONE|COMMENT) +)?(?:\[#\w\] +)?"
            r"(.{0,500}?)(?:[ \t]++:[\w@:]+:)?[ \t]*+\r?$",
            rules.heading,
        ),
        (
            r"^[ \t]*(?:[-+]|(?<=[ \t])\*|\d+[.)])[ \t]+(?:\[[ X-]\] )?"
            r"|^\[fn:[\w-]+\]| ::(?=\s)|\|",
            rules.item,
        ),
        (
            rf"{_BEFORE}(?P<code>[=~])(?=\S){IN_PARAGRAPH}{{1,300}}?(?<=\S)(?P=code){_AFTER}",
            rules.opaque,
        ),
        (r"\[\[[^\[\]]{1,500}\]\[([^\[\]]{1,500})\]\]", rules.body),
        (r"\[fn:[\w-]*:([^\[\]]{0,2000})\]", rules.aside),
        (r"\[fn:[\w-]+\]|<<[^<>\n]+>>|\[\d*(?:%|/\d*)\]", rules.hidden),
        (
            r"\[\[[^\[\]]{1,500}\]\]|\[cite[^\]]{0,300}\]|[<\[]\d{4}-\d\d-\d\d[^>\]\n]{0,40}[>\]]",
            rules.opaque,
        ),
        (
            r"\{\{\{[\s\S]{0,300}?\}\}\}|@@\w+:.{0,300}?@@|src_\w{1,40}(?:\[[^\]\n]*\])?\{[^}\n]*\}",
            rules.opaque,
        ),
        (
            rf"\\[(\[]{IN_PARAGRAPH}{{0,600}}?\\[)\]]|\$\$[^$]{{1,600}}\$\$|\$(?=\S)[^$\n]{{1,200}}(?<=\S)\$",
            rules.opaque,
        ),
        (r"\\\\(?=\s)", rules.hidden),
        (r"\\[a-zA-Z]+(?:\{[^{}\n]*\})?|https?://[^\s<>]*[^\s<>.,;:!?)]", rules.opaque),
        (
            rf"{_BEFORE}(?P<mark>[*/_+])(?=\S)({IN_PARAGRAPH}{{1,300}}?)(?<=\S)(?P=mark){_AFTER}",
            rules.body,
        ),
        (r"---", rules.spelled("\u2014")),
    ],
)
