"""Markdown: CommonMark with tables, footnotes, front matter, maths, admonitions and HTML."""

import re
from typing import Any

import pyromark

from psg_lsp.prose.builder import HIDDEN, Builder, fill, mask
from psg_lsp.prose.html import TEMPLATE, HtmlReader, without_unclosed
from psg_lsp.prose.sentence import Role
from psg_lsp.text import PLACEHOLDER

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_WIKILINKS,
    broken_link_callback=lambda link: ("", "") if link["link_type"] == "Reference" else None,
)
_FRONT_MATTER = re.compile(
    r"(?s)\A\s{0,3}(---|\+\+\+)[ \t]*\r?\n(?!\s*\n).*?\n(?:\1|\.\.\.)[ \t]*(?=\r|\n|\Z)"
)
_NO_PROSE = re.compile(
    r"(?m)^[ \t>]*(?:"
    r"\$\$[ \t]*\r?\n[^`$]{0,5000}\$\$.*"
    r"|\\begin\{(\w+\*?)\}[^`]{0,5000}?\\end\{\1\}"
    r"|\{% ?highlight[\s\S]{0,20000}?endhighlight ?%\}"
    r"|\{\{< ?highlight[\s\S]{0,20000}?/ ?highlight ?>\}\}"
    r"|:{3,}.*|/{3}.*|\[TOC\]|\[![\w-]+\][-+]?[ \t]+.*"
    rf"|(?:{TEMPLATE.pattern}|\{{:[^{{}}\n]*\}})[ \t]*(?=\r?$)"
    r")"
)
# MkDocs indents an admonition's body by four spaces, just as a list item's is.
_ADMONITION = re.compile(r"(?m)^([ \t]*)((?:!!!|\?\?\?\+?|===) +[\w\"][^\r\n]+)")
_DIRECTIVE = re.compile(
    r"(?ms)^(`{3,})\{(?:note|warning|tip|hint|important|caution|attention|danger|seealso|admonition)\}"
    r"(?P<title>[^\r\n]*)(?P<body>.{0,20000}?)^\1[ \t]*(?=\r?$)"
)
# Each option opens with a plain character, which lets the search skip ahead.
_OPAQUE = re.compile(
    rf"{TEMPLATE.pattern}|\\\([^`\n]{{1,300}}?\\\)"
    r"|\\\[(?=[^`\]]{0,50}[\\^_=][^\]\[])[^`]{0,500}?\\\]"
    r"|\{[\w:-]{1,30}\}(?=`)|:(?<![\w:]:)[a-z][\w+-]{1,40}:(?![\w:])|\[-?@[^\[\]`\n]{1,200}\]"
    r"|@(?<![\w/`.]@)\w+(?:[:-]\w+)*"
)
_VANISHING = re.compile(
    r"\[\^[^\[\]\s]{1,40}\](?!:)|\{(?::|#|\.)[^{}`\n]{1,200}\}|\[(?=[^\[\]\n]{1,200}\]\{)|\](?=\{[.#])"
)
_ROLES = {"Heading": Role.HEADING, "Item": Role.ITEM, "TableCell": Role.ITEM}
_ROLES["FootnoteDefinition"] = Role.ITEM
_INLINE = {"Emphasis", "Strong", "Link"}
_BARE_LINKS = ("Autolink", "Email", {"WikiLink": {"has_pothole": False}})


def without_front_matter(source: str) -> str:
    return mask(source, _FRONT_MATTER, " ")


def read(out: Builder) -> None:
    source = mask(without_unclosed(without_front_matter(out.source)), _NO_PROSE, " ")
    source = _ADMONITION.sub(lambda m: m[1] + "-   #".ljust(len(m[2])), source)
    source = _DIRECTIVE.sub(_keep_body, source)
    out.source = mask(mask(source, _OPAQUE, PLACEHOLDER), _VANISHING, HIDDEN)

    html = HtmlReader(out)
    roles = [Role.PARAGRAPH]
    skipped = 0  # How deep the events are inside an element that is passed over whole.
    for event, span in _parse(out):
        start, end = span["start"], span["end"]
        kind, value = _variant(event)
        if skipped:
            skipped += (kind == "Start") - (kind == "End")
        elif kind == "InlineHtml":
            html.read(start, end)
        elif kind in ("Start", "End"):
            tag, detail = _variant(value)
            bare_link = kind == "Start" and tag == "Link" and detail["link_type"] in _BARE_LINKS
            if bare_link or tag in ("Image", "Strikethrough"):
                out.placeholder(start, end)
                skipped = 1
            elif tag not in _INLINE:
                if kind == "Start":
                    roles.append(_ROLES.get(tag, roles[-1]))
                else:
                    roles.pop()
                out.start_block(roles[-1])
                html.inside = ""
                if tag == "HtmlBlock":
                    html.read(start, end)
                if tag in ("CodeBlock", "HtmlBlock"):
                    out.start_block(roles.pop())
                    skipped = 1
        elif not html.inside:
            _leaf(out, kind, value, start, end)


def _parse(out: Builder) -> list[Any]:
    """CommonMark runs an unclosed fence to the end. Here it ends with its paragraph."""
    events: list[Any] = list(_PARSER.events_with_range(_as_ascii(out.source)))
    if events and events[-1][0] == {"End": "CodeBlock"}:
        start = events[-1][1]["start"]
        block = out.source[start:].rstrip()
        if block.startswith(("```", "~~~")) and not block[3:].endswith(block[:3]):
            end = out.paragraph_end(start)
            out.source = out.source[:start] + fill(out.source[start:end], " ") + out.source[end:]
            return list(_PARSER.events_with_range(_as_ascii(out.source)))
    return events


def _leaf(out: Builder, kind: str, value: Any, start: int, end: int) -> None:
    if kind == "Text":
        if out.source[start - 1 : start] == "\\" and start - 1 >= out.reached:
            out.literal(start - 1, start + 1, value[0])
            out.text(start + 1, end)
        elif len(value) == end - start:
            out.text(start, end)
        else:
            out.literal(start, end, value)
    elif kind in ("Code", "InlineMath", "DisplayMath"):
        out.placeholder(start, end)
    elif kind == "SoftBreak":
        out.space(start, end)
    elif kind == "HardBreak":
        # A broken line that goes on in lower case is still one sentence.
        if out.source[end : end + 40].lstrip(" \t>")[:1].islower():
            out.space(start, end)
        else:
            out.end_block()


def _variant(value: Any) -> tuple[str, Any]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def _keep_body(match: re.Match[str]) -> str:
    head, tail = match.start("body") - match.start(), match.end("body") - match.start()
    return fill(match[0][:head], " ") + match["body"] + fill(match[0][tail:], " ")


def _as_ascii(source: str) -> str:
    """A stand-in that parses alike, and whose byte offsets are the source's character offsets."""

    def stand_in(match: re.Match[str]) -> str:
        character = match[0]
        if character == "\r":
            return "\n"
        return "x" if character.isalnum() or character == PLACEHOLDER else ","

    return re.sub(r"[^\x01-\x0c\x0e-\x7f](?:(?<!\r)|(?!\n))", stand_in, source)
