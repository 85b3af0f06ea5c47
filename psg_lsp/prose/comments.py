"""The prose in a comment or docstring, less code, pragmas and documentation tags."""

import re

from psg_lsp.prose import plain, rst
from psg_lsp.prose import scanner as rules
from psg_lsp.prose.builder import Builder
from psg_lsp.prose.scanner import Scanner
from psg_lsp.prose.sentence import Role
from psg_lsp.text import PLACEHOLDER

_PRAGMA = re.compile(
    r"!/|-\*-|vim?:|\+build|go:|#?(?:end)?region|SPDX-|NOLINT|nolint|noqa|nosec|eslint|"
    r"prettier-|@ts-|clang-format|istanbul|biome-|"
    r"(?:type|fmt|pylint|mypy|pyright|ruff|pragma|isort|coding|psg) ?[:=]|"
    r"Copyright\b|\.\. |\[[^\]]+\]: |"
    r"@(?:author|since|see|version|type|typedef|template|file|link)\b"
)
_CODE = re.compile(
    r"[;{}(\[\\]$|^[)\]}]|^#\s*\w|^(?:def|class|fn|func|let|const|var|import|from|return|raise|assert|"
    r"if|elif|else|for|while|try|except|with|print|use|pub|int|void)\b.*(?:[(=\[_]|\w\.\w|[^ ]:$)"
)
_IMPORT = re.compile(r"(?:from [\w.]+ )?import [\w.]+(?:(?:,| as) \w+)*$|return \w+$")
_WORD = re.compile(r"[(\"'*]*[^\W\d_]+(?:['\u2019-][^\W\d_]+)*[)\"'*.,;:!?]*")
_MARKER = re.compile(
    r"\s*(?P<marker>(?:[-*+\u2022]|#+|\(?\d{1,3}[.)]|<(?:li|p)>|[A-Z]{3,}(?:\([^)]*\))?:"
    r"|[@\\](?:param|tparam|arg|prop|property|throws|exception)\S*(?:\s+\{[^\n]*?\})?\s+\S+(?: -)?"
    r"|[@\\][a-z]{2,}(?:\s+\{[^\n]*?\})?|:[a-z]+[^:`\n]*:"
    r"|\*{0,2}\w+(?: ?\([^)\n]*\))?(?::| --?))(?:\s+|$))?"
)
# Examples, and the indented lines after a blank one: Python, Go and Rust show code that way.
_EXAMPLE = re.compile(
    r"(?ms)<pre>.{0,5000}?</pre>|[@\\]code\b(?=\s*\n).{0,5000}?[@\\]endcode|@example\b.*?(?=^\s*@|\Z)"
    r"|^[ \t]*>>>.*?(?=\n[ \t\r]*\n|\Z)"
    r"|^(?P<indent>[ \t]*?) ?\S[^\n]*\n(?:[ \t\r]*+\n)++"
    r"(?P<code>(?:(?P=indent)(?:\t|  )[^\n]*(?:\n|\Z)(?:[ \t\r]*+\n)*+)++)"
)


def _emphasised(scanner: Scanner, out: Builder, match: rules.Match) -> None:
    """Docstrings put the names of parameters in italics."""
    (rules.opaque if match[1].lower() in out.identifiers else rules.body)(scanner, out, match)


_INLINE = Scanner(
    r"[`:|\[_\\*<{&@]|\s[\[:]|\b\w",
    [
        (
            r"<(?:code|tt|c)>[^<]{0,300}</\w+>|&#?\w+;|[@\\][acp] \w+|[@\\]\w+",
            rules.opaque,
        ),
        (r"\[([^\[\]`]{1,200})\]\([^()\s]*\)", rules.body),
        (r"\[[^\[\]\s]{1,100}\](?:\([^()\s]*\)|\[[^\[\]]*\])?", rules.opaque),
        (r"</?(?:b|i|em|strong|a|p|br|ul|ol|li|summary|remarks)\b[^<>]{0,300}>", rules.hidden),
        (r"(?<![\w.:/])\w++(?:(?:\.|::|->|#)\w\w++)*+\([^()\n]{0,60}\)", rules.opaque),
        (r"(?<![\w*])\*(\w+)\*(?![\w*])", _emphasised),
        (r"(?<!\w)_([^\W_][^_]{0,200}?[^\W_])_(?!\w)", rules.body),
        *rst.INLINE_RULES,
    ],
)


def read_comments(out: Builder, start: int, end: int) -> None:
    """The comment's own marks must be masked already."""
    examples = [
        match.span("code") if match["code"] else match.span()
        for match in _EXAMPLE.finditer(out.source, start, end)
    ]
    for stop, resume in [*examples, (end, end)]:
        for block_start, block_end, _ in plain.blocks(out, start, stop, _is_code, _MARKER):
            _INLINE.scan_block(out, block_start, block_end, Role.COMMENT)
        start = resume


def _is_code(line: str) -> bool:
    if _PRAGMA.match(line) or _IMPORT.match(line):
        return True
    tokens = re.sub(rf"`[^`]*`|{PLACEHOLDER}+", "x", line).split()
    share = sum(bool(_WORD.fullmatch(token)) for token in tokens) / len(tokens)
    if len(tokens) > 5 and share > 0.8:
        return False
    return (
        share < 0.4 or (len(line) < 200 and bool(_CODE.search(line))) or plain.looks_like_code(line)
    )
