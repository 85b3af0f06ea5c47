"""HTML, as a whole document or as the tags inside Markdown."""

import re
from html import unescape
from html.parser import HTMLParser

from psg_lsp.prose.builder import Builder, mask
from psg_lsp.prose.sentence import Role
from psg_lsp.text import PLACEHOLDER

# Liquid, Jinja, Hugo and their kin.
TEMPLATE = re.compile(r"\{\{[^`{}]{0,500}\}\}|\{%[^`%]{0,500}%\}")

_INLINE = set(
    "a abbr b bdi big cite del dfn em font i ins mark q s small span strong u wbr".split()
)
_OPAQUE = set("code kbd math samp sub sup svg tt var".split())  # Each reads as a placeholder.
_SKIPPED = set("pre script style template textarea".split())
_ROLES = {
    **dict.fromkeys(
        "article aside blockquote body br details div footer header hr main p section".split(),
        Role.PARAGRAPH,
    ),
    **dict.fromkeys("h1 h2 h3 h4 h5 h6 summary title".split(), Role.HEADING),
    **dict.fromkeys(
        "button caption dd dl dt figcaption figure label legend li "
        "nav ol option table td th tr ul".split(),
        Role.ITEM,
    ),
}
# The parser would take quadratic time over these, and read on into the next tag.
_UNFINISHED_TAG = re.compile(r"""<[a-zA-Z/](?!(?:[^<>"']++|"[^"]*+"|'[^']*+'){0,200}+>)[^<>\n]*+""")
_ENTITY = re.compile(r"&#?\w{1,32};")


def read(out: Builder) -> None:
    out.source = without_unclosed(mask(out.source, TEMPLATE, PLACEHOLDER))
    HtmlReader(out).read(0, len(out.source))


def without_unclosed(source: str) -> str:
    """Blank each comment or code element that is never closed, up to the end of its paragraph."""
    for opening, closing in [("<!--", "-->"), *((rf"<{n}\b", f"</{n}") for n in sorted(_SKIPPED))]:
        if not re.search(opening, source):
            continue
        last = max(source.rfind(closing), source.rfind(closing.upper())) + 1
        unclosed = re.compile(rf"(?m)^[ \t]*{opening}.*(?:\n(?![ \t\r]*$|[ \t]*<[ph]).*)*")
        source = source[:last] + mask(source[last:], unclosed, " ")
    return source


def _as_comment(tag: re.Match[str]) -> str:
    """Of the same length. Two characters are too few for one, and are blanked."""
    return f"<?{tag[0][3:]}>" if len(tag[0]) > 2 else "  "


class HtmlReader(HTMLParser):
    def __init__(self, out: Builder) -> None:
        super().__init__(convert_charrefs=True)
        self._out = out
        self._events: list[tuple[tuple[int, int], str, str, bool]] = []
        self.inside = ""  # The open element whose content is not prose.

    def read(self, start: int, end: int) -> None:
        source = _UNFINISHED_TAG.sub(_as_comment, self._out.source[start:end])
        self.reset()
        self.feed(source.replace("<![", "<! "))  # The parser raises on unknown marked sections.
        self.close()
        line_starts = [start, *(start + match.end() for match in re.finditer("\n", source))]
        events, self._events = self._events, []
        offsets = [line_starts[line - 1] + column for (line, column), *_ in events] + [end]
        for at, (_, kind, name, foreign) in enumerate(events):
            if kind == "text" and not self.inside:
                self._text(offsets[at], offsets[at + 1])
            elif kind == "comment" and not self.inside:
                self._out.comments.append((offsets[at], offsets[at + 1]))
            elif kind in ("open", "close", "empty"):
                self._tag(kind, name, foreign, offsets[at], offsets[at + 1])

    def _text(self, start: int, end: int) -> None:
        for match in _ENTITY.finditer(self._out.source, start, end):
            self._out.text(start, match.start())
            self._out.literal(*match.span(), unescape(match[0]).replace("\xad", ""))
            start = match.end()
        self._out.text(start, end)

    def _tag(self, kind: str, name: str, untranslated: bool, start: int, end: int) -> None:
        out = self._out
        if self.inside in _SKIPPED or (self.inside and name not in _ROLES):
            if kind == "close" and name == self.inside:
                self.inside = ""
                if name not in _SKIPPED:
                    out.placeholder(start, end)
            return
        self.inside = ""  # A block ends inline code that was never closed.
        if name in _SKIPPED or name in _ROLES:
            keeps_role = name == "br" or (name == "p" and out.role is Role.ITEM)
            role = out.role if keeps_role else _ROLES.get(name, Role.PARAGRAPH)
            out.start_block(role if kind != "close" or keeps_role else Role.PARAGRAPH)
        elif name not in _INLINE or untranslated:
            out.placeholder(start, end)
        if kind == "open" and (name in _SKIPPED | _OPAQUE or (untranslated and name in _INLINE)):
            self.inside = name

    def _note(self, kind: str, name: str = "", untranslated: bool = False) -> None:
        self._events.append((self.getpos(), kind, name, untranslated))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        classes = (dict(attrs).get("class") or "").split()
        self._note("open", tag, ("translate", "no") in attrs or "math" in classes)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._note("empty", tag)

    def handle_endtag(self, tag: str) -> None:
        self._note("close", tag)

    def handle_data(self, data: str) -> None:
        self._note("text")

    def handle_comment(self, data: str) -> None:
        self._note("comment")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]
