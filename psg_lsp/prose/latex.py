"""LaTeX. An unknown macro reads as a placeholder, with its arguments."""

import re

from psg_lsp.prose import scanner as rules
from psg_lsp.prose.builder import Builder
from psg_lsp.prose.scanner import BLANK_LINE, IN_PARAGRAPH, Match, Scanner
from psg_lsp.prose.sentence import Role

_STYLES = set(
    "emph textbf textit textsl textsc textrm textsf textup textmd textnormal underline uline mbox "
    "text hl alert href textcolor hyperref hyperlink".split()
)
_QUOTES = {"enquote", "say"}
_HEADINGS = set(
    "part chapter section subsection subsubsection paragraph subparagraph title frametitle".split()
)
_ASIDES = set(
    "footnote footnotetext marginpar marginnote sidenote thanks todo caption subcaption".split()
)
_VANISHING = set(
    "label index glossary nocite vspace hspace footnotemark citep parencite autocite "
    "footcite noindent indent centering raggedright xspace protect relax em bf it sc rm "
    "sf sl bfseries itshape tiny scriptsize footnotesize small normalsize large Large "
    "LARGE huge Huge color qed qedhere".split()
)
_BREAKS = set(
    "par maketitle tableofcontents newpage clearpage smallskip medskip bigskip hline "
    "toprule midrule bottomrule cline cmidrule includegraphics input include usepackage "
    "documentclass bibliography bibliographystyle author date appendix setlength "
    "setcounter addcontentsline".split()
)
_DEFINITIONS = re.compile(r"(?:re)?new[a-z]+|providecommand|[gex]?def|let|(?:Declare|New)\w+")
_SPELLED = {
    "ldots": "...",
    "dots": "...",
    "quad": " ",
    "qquad": " ",
    "newline": " ",
    "linebreak": " ",
}
_MATHS = re.compile(r"equation|align|gather|multline|eqnarray|math|flalign|tikzcd|prooftree")
_CODE = re.compile(
    r"(?i)verbatim|listing|minted|code|picture|algorithmic|comment|bibliography|alltt|tabbing"
)
_ENDING = re.compile(r"([.,])(?:\s|\}|\\(?:label\{[^{}]*\}|end\{\w+\*?\}|qedhere|\]|\\)|\$)*$")


def read(out: Builder) -> None:
    opening = re.search(r"(?m)^[ \t]*\\begin\{document\}", out.source)
    closing = re.search(r"(?m)^[ \t]*\\end\{document\}", out.source)
    start = opening.end() if opening else 0
    _SCANNER.scan(out, start, max(closing.start(), start) if closing else len(out.source))


def _arguments(out: Builder, at: int, limit: int) -> tuple[list[tuple[int, int]], int]:
    """The insides of the brace groups that follow `at`, and where all arguments end."""
    ends = rules.bracket_ends(out.source, r"\\.|%.*")
    groups = []
    while out.source[at : at + 1] in ("{", "[") and ends.get(at, limit + 1) <= limit:
        if out.source[at] == "{":
            groups.append((at + 1, ends[at] - 1))
        elif ends[at] - at > 300:  # An interval such as [0, 1), not an option.
            break
        at = ends[at]
    return groups, at


def _command(scanner: Scanner, out: Builder, match: Match) -> int:
    name = match[1]
    groups, end = _arguments(out, match.end(), match.endpos)
    if name in _STYLES and groups:
        scanner.scan(out, *groups[-1])
    elif name in _QUOTES and groups:
        out.literal(match.start(), groups[-1][0], '"')
        scanner.scan(out, *groups[-1])
        out.literal(end - 1, end, '"')
    elif name in _HEADINGS and groups:
        scanner.scan_block(out, *groups[0], Role.HEADING)
    elif name in _ASIDES and groups:
        scanner.scan_aside(out, *groups[-1])
    elif name in ("item", "bibitem"):
        out.start_block(Role.ITEM)
    elif name in _SPELLED:
        out.literal(match.start(), end, _SPELLED[name])
    elif name in _VANISHING:
        out.drop_space_before(end)
    elif name in _BREAKS:
        out.end_block()
    elif _DEFINITIONS.fullmatch(name):
        out.end_block()
        head = re.compile(r"(?:\s*\\[a-zA-Z@]+)*[#\d]*").match(out.source, end)
        return _arguments(out, head.end() if head else end, match.endpos)[1]
    else:
        out.placeholder(match.start(), end)
    return end


def _begin(scanner: Scanner, out: Builder, match: Match) -> int:
    name = match[1]
    maths = _MATHS.search(name)
    if not (maths or _CODE.search(name)):
        out.start_block(Role.ITEM if "tab" in name else Role.PARAGRAPH)
        return _arguments(out, match.end(), match.endpos)[1]
    end = rules.closed_end(out, match, f"\\end{{{name}}}")
    if maths:
        _show(out, match.start(), end)
    else:
        out.end_block()
    return end


def _show(out: Builder, start: int, end: int) -> None:
    ending = _ENDING.search(out.source, max(start, end - 120), end)
    rules.display(out, start, end, ending[1] if ending else "")


_SCANNER = Scanner(
    r"[\\%$~{}&`'\n-]",
    [
        (r"%.*", rules.comment),
        (BLANK_LINE, rules.paragraph),
        (
            rf"\$\${IN_PARAGRAPH}{{1,3000}}?\$\$|"
            rf"\\\[(?:(?!(?<!\\)\\\[){IN_PARAGRAPH}){{0,3000}}?\\\]",
            lambda _, out, m: _show(out, *m.span()),
        ),
        (
            rf"\$(?:\\.|(?![$\\]){IN_PARAGRAPH}){{1,600}}+\$|\\\({IN_PARAGRAPH}{{0,600}}?\\\)|\$",
            rules.opaque,
        ),
        (r"\\(?:verb\*?|lstinline)(?P<fence>[^\w\s{\[]).{0,300}?(?P=fence)", rules.opaque),
        (r"\\(?:url|path)\{[^{}\n]*\}|\{\\(?:tt|ttfamily)\b[^{}]{0,300}\}", rules.opaque),
        (r"\\begin\s*\{([^{}\n]*)\}", _begin),
        (r"\\end\s*\{[^{}\n]*\}", rules.paragraph),
        (r"\\([a-zA-Z@]+)\*?", _command),
        (r"\\\\\*?(?:\[[^\]\n]{0,20}\])?(?=\s*[a-z])", rules.space),
        (r"\\\\\*?(?:\[[^\]\n]{0,20}\])?|&", rules.item),
        (r"\\[&%$#_{}]", rules.escaped),
        (r"\\[ ,;:]|~", rules.space),
        (r"\\[-/@!]|[{}]", rules.hidden),
        (r"\\['`\"^~=.]\{?\\?\w\}?|\\", rules.opaque),  # An accent: the word is left alone.
        (r"``|''", rules.spelled('"')),
        (r"`", rules.spelled("'")),
        (r"---", rules.spelled("\u2014")),
        (r"--", rules.spelled("\u2013")),
    ],
)
