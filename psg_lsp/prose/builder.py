"""What a format calls to say which parts of a document are prose."""

import re
from copy import copy

from psg_lsp.prose.sentence import Block, Piece, Role
from psg_lsp.text import PLACEHOLDER

HIDDEN = "\0"  # In a masked source, this is markup that vanishes.

_SPECIAL = re.compile(
    rf"(?=[^ !-_a-~]| \s)(?:(?P<space>\s\s+|[^\S ])|(?P<hidden>[{HIDDEN}\ufeff\u00ad\u200b]+)"
    rf"|{PLACEHOLDER}+|``?[^`\n]{{1,200}}``?)"
)
# Looking for addresses costs more than all the rest, so it is done only where one may be.
_SPECIAL_OR_ADDRESS = re.compile(
    rf"{_SPECIAL.pattern}|(?<![\w.+-])(?:[a-z]{{2,9}}://|www\.|[\w.+-]{{1,64}}@(?=\w))"
    r"[^\s<>]*[^\s<>.,;:!?)\]'\"]"
)
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n|\Z")
_WIDE = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


def mask(source: str, pattern: re.Pattern[str], filler: str) -> str:
    """Overwrite each match with `filler`, keeping every offset and line end.

    The filler is PLACEHOLDER, HIDDEN or a space.
    """
    return pattern.sub(lambda match: fill(match[0], filler), source)


def fill(text: str, filler: str) -> str:
    return re.sub(r"[^\r\n]", filler, text)


class Builder:
    """Collects blocks. Calls come in source order within a block; what is not passed is markup."""

    def __init__(self, source: str) -> None:
        self.source = source  # A format may put a masked copy here.
        self.blocks: list[Block] = []
        self.comments: list[tuple[int, int]] = []  # They may hold a switch such as "psg: off".
        self.role = Role.PARAGRAPH  # Of the block being built.
        self.identifiers: set[str] = set()  # A program's names, which its comments may use.
        self.depth = 0  # Of nested markup.
        self._pieces: list[Piece] = []
        self._absent: set[tuple[str, int]] = set()

    @property
    def reached(self) -> int:
        """Where the block's last piece ends."""
        return self._pieces[-1].end if self._pieces else 0

    def text(self, start: int, end: int) -> None:
        """Prose as it stands. A run of white space becomes a space, and a URL a placeholder."""
        text = self.source[start:end]
        special = (
            _SPECIAL_OR_ADDRESS if "://" in text or "@" in text or "www." in text else _SPECIAL
        )
        plain = special is _SPECIAL and text.isascii() and text.isprintable()
        plain = plain and "  " not in text and "`" not in text
        for match in () if plain else special.finditer(self.source, start, end):
            self._verbatim(start, match.start())
            start = match.end()
            if match.lastgroup == "space":
                self.space(*match.span())
            elif match.lastgroup != "hidden":
                self.placeholder(*match.span())
        self._verbatim(start, end)

    def literal(self, start: int, end: int, text: str) -> None:
        """Markup that spells characters, such as an entity. No fix may touch it."""
        if text.isspace():
            self.space(start, end)
        elif text:
            self._pieces.append(Piece(text, start, end, False))

    def placeholder(self, start: int, end: int) -> None:
        # A masked stretch that spans lines is still one thing, and nothing may be put inside it.
        last = [(piece.text, piece.verbatim) for piece in self._pieces[-2:]]
        if last == [(PLACEHOLDER, False), (" ", False)]:
            self._pieces.pop()
        if self._pieces and self._pieces[-1].text == PLACEHOLDER:
            start = self._pieces.pop().start
        self.literal(start, end, PLACEHOLDER)

    def space(self, start: int, end: int) -> None:
        """A line break, or other markup that reads as a space."""
        if not self._after_space():
            self._pieces.append(Piece(" ", start, end, False))

    def end_block(self) -> None:
        pieces, self._pieces = self._pieces, []
        text = "".join(piece.text for piece in pieces)
        if not text.isascii() and _WIDE.search(text):
            pieces = _without_wraps(pieces)
            text = "".join(piece.text for piece in pieces)
        if text.strip():
            self.blocks.append(Block(text, pieces, self.role))

    def start_block(self, role: Role = Role.PARAGRAPH) -> None:
        self.end_block()
        self.role = role

    def aside(self) -> "Builder":
        """A builder for prose that interrupts a sentence, such as a footnote."""
        other = copy(self)
        other._pieces = []
        return other

    def drop_space_before(self, end: int) -> None:
        """Markup up to `end` vanishes. Before punctuation, so does the space before it."""
        if self._pieces and self._after_space() and self.source[end : end + 1] in tuple(".,;:)"):
            text, start, stop, verbatim = self._pieces.pop()
            if verbatim and len(text) > 1:
                self._pieces.append(Piece(text[:-1], start, stop - 1, True))

    def find(self, closing: str, start: int, end: int) -> int:
        """As `str.find`, but a thousand unclosed openers do not mean a thousand searches."""
        at = -1 if (closing, end) in self._absent else self.source.find(closing, start, end)
        if at < 0:
            self._absent.add((closing, end))
        return at

    def paragraph_end(self, start: int) -> int:
        return next(_PARAGRAPH_END.finditer(self.source, start)).start()

    def _verbatim(self, start: int, end: int) -> None:
        if self.source.startswith(" ", start, end) and self._after_space():
            start += 1
        if start < end:
            self._pieces.append(Piece(self.source[start:end], start, end, True))

    def _after_space(self) -> bool:
        return not self._pieces or self._pieces[-1].text.endswith(" ")


def _without_wraps(pieces: list[Piece]) -> list[Piece]:
    """Japanese and Chinese have no spaces, so a line break between their characters is nothing."""
    return [
        piece
        for at, piece in enumerate(pieces)
        if piece.verbatim
        or piece.text != " "
        or not 0 < at < len(pieces) - 1
        or not (_WIDE.match(pieces[at - 1].text[-1]) and _WIDE.match(pieces[at + 1].text))
    ]
