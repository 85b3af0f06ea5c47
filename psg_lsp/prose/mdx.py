"""MDX: Markdown with imports, JSX and expressions."""

import re

from psg_lsp.prose import markdown
from psg_lsp.prose.builder import HIDDEN, Builder, fill
from psg_lsp.text import PLACEHOLDER

_EXPRESSION = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,2000}+\}){0,2000}+\}){0,2000}+\}"
_ATTRIBUTES = rf'(?:{_EXPRESSION}|"[^"]{{0,500}}"|[^<>{{"]){{0,500}}+'
_TAG = rf"</?(?:[A-Z][\w.]*|div|details|section){_ATTRIBUTES}>"
_PARTS = re.compile(
    r"(?m)(?P<code>^[ \t]*(?P<fence>`{3,}+|~{3,}+)[\s\S]{0,20000}?^[ \t]*(?P=fence)"
    r"|`[^`\n]{1,300}`|\\.)"
    r"|(?P<comment>\{/\*[\s\S]{0,2000}?\*/\})"
    rf"|(?P<block>^(?:import|export) .*(?:\n(?![ \t\r]*$).*)*|^[ \t]*(?:{_TAG}[ \t]*)++(?=\r?$))"
    rf"|(?P<inline>{_TAG}|(?<![$\w=^_}}]){_EXPRESSION})"
    # MDX has no indented code, so text may stand at any depth inside a component.
    r"|(?P<indent>^(?: {4}|\t)[ \t]*+(?![-*+|>] |\d+\. |#|:::|\$\$|\r?$))"
)


def read(out: Builder) -> None:
    def masked(match: re.Match[str]) -> str:
        if match["comment"]:
            out.comments.append(match.span())
        filler = PLACEHOLDER if match["inline"] else " " if match["block"] else HIDDEN
        return match[0] if match["code"] else fill(match[0], filler)

    out.source = _PARTS.sub(masked, markdown.without_front_matter(out.source))
    markdown.read(out)
