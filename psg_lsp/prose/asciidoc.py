"""AsciiDoc."""

from psg_lsp.prose import scanner as rules
from psg_lsp.prose.builder import Builder
from psg_lsp.prose.scanner import BLANK_LINE, IN_PARAGRAPH, Match, Scanner

_END = r"[ \t]*\r?$"
_MARKER = r"(?:[*.]{1,5}|-|\d+\.|<\d+>)[ \t]+"


def read(out: Builder) -> None:
    _SCANNER.scan(out, 0, len(out.source))


def _listing(scanner: Scanner, out: Builder, match: Match) -> int:
    out.start_block()
    return rules.closed_end(out, match, "\n" + match[1])


_SCANNER = Scanner(
    r"^|[`+{<(\[|*_#^~&\n\\\"']|[ :]?[+:]|\b[a-z]+:",
    [
        (r"^(-{4,}|\.{4,}|\+{4,}|/{4,}|```)(?:(?<=`)\w+)?" + _END, _listing),
        (r"^//.*", rules.comment),
        (rf"{BLANK_LINE}\n[ \t]+(?!{_MARKER})[^\s|]{IN_PARAGRAPH}*+", rules.paragraph),  # Literal.
        (BLANK_LINE, rules.paragraph),
        (
            rf"^\[(?:source|literal|listing|stem|verse).*\n(?![-.+]{{2}}|\.\w){IN_PARAGRAPH}*+",
            rules.paragraph,
        ),
        (
            r"^(?:[=*_]{4,}|--|\+|'{3}|<{3}|[|,:!]={3,}|\[.*\]|:!?[\w-]+!?:.*|\w+::\S*\[.*\])"
            + _END,
            rules.paragraph,
        ),
        (r"^(?:[=#]{1,6}[ \t]+|\.(?=[^\s.]))(.*)", rules.heading),
        (r"^(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION): ", rules.paragraph),
        (
            rf"^[ \t]*{_MARKER}(?:\[[ x*]\] )?|(?<=\S):{{2,4}}(?=\s)|^[\d.+*<>^a-z]{{0,6}}\||\|",
            rules.item,
        ),
        (r"(?<=\w)`'(?=\w)", rules.spelled("'")),
        (r"(?<!\S)[\"']`|(?<=\S)`[\"'](?!\w)", rules.spelled('"')),
        (
            rf"``?{IN_PARAGRAPH}{{1,300}}?``?|(?<!\w)\+{{1,3}}[^\s+].{{0,300}}?\+{{1,3}}(?!\w)",
            rules.opaque,
        ),
        (
            r"\({3}.{0,300}?\){3}|indexterm:\[[^][\n]*\]|\[\[[^][\n]*\]\]|\[[.#][^][\n]*\]",
            rules.hidden,
        ),
        (r"\(\((.{1,200}?)\)\)", rules.body),
        (r"footnote:\w*\[([^\]]{0,2000})\]", rules.aside),
        (r"\b(?:https?|link|xref|mailto):[^\s\[]{1,500}\[([^\]=]{1,300}?)\^?\]", rules.body),
        (
            r"\b[a-z]+:[^\s\[]{0,500}\[[^\]]{0,300}\]|<<[^>]{1,300}>>|\{[\w-]+\}|&#?\w+;",
            rules.opaque,
        ),
        (r"\bhttps?://[^\s<>]*[^\s<>.,;:!?)]|\^[^\s^]{1,30}\^|~[^\s~]{1,30}~", rules.opaque),
        (r" \+" + _END, rules.hidden),
        (r"\\[*_`{+]", rules.escaped),
        (r"\*\*|__", rules.hidden),
        rules.emphasis("*_#"),
    ],
)
