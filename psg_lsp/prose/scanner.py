"""Reads markup by a table of patterns, for formats whose parsers give no offsets.

A pattern for a paired construct matches only when it is closed, so half-typed markup hides nothing.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from psg_lsp.prose.builder import Builder
from psg_lsp.prose.sentence import Role

Match = re.Match[str]
# An action reads a match, and returns where to go on if that is not the end of the match.
Action = Callable[["Scanner", Builder, Match], int | None]

BLANK_LINE = r"\n[ \t\r]*(?=\n)"
IN_PARAGRAPH = r"(?:[^\n]|\n(?![ \t\r]*\n))"  # Any character short of a blank line.
_DEEPEST = 40


class Scanner:
    def __init__(self, first: str, rules: Sequence[tuple[str, Action]]) -> None:
        """`first` matches at least wherever a rule can, and is quick. The earliest rule wins."""
        self._rules = [(re.compile(pattern, re.MULTILINE), action) for pattern, action in rules]
        options = "|".join(f"(?P<_{at}>{pattern})" for at, (pattern, _) in enumerate(rules))
        self._any = re.compile(f"(?={first})(?:{options})", re.MULTILINE)

    def scan(self, out: Builder, start: int, end: int) -> None:
        if out.depth >= _DEEPEST:
            out.placeholder(start, end)
            return
        out.depth += 1
        while found := self._any.search(out.source, start, end):
            out.text(start, found.start())
            pattern, action = self._rules[int(str(found.lastgroup)[1:])]
            match = pattern.match(out.source, found.start(), end)
            assert match
            start = min(action(self, out, match) or match.end(), end)
        out.text(start, end)
        out.depth -= 1

    def scan_block(self, out: Builder, start: int, end: int, role: Role) -> None:
        out.start_block(role)
        self.scan(out, start, end)
        out.start_block()

    def scan_aside(self, out: Builder, start: int, end: int) -> None:
        self.scan_block(out.aside(), start, end, Role.ITEM)


def hidden(scanner: Scanner, out: Builder, match: Match) -> None:
    """Markup that vanishes."""


def opaque(scanner: Scanner, out: Builder, match: Match) -> None:
    out.placeholder(*match.span())


def space(scanner: Scanner, out: Builder, match: Match) -> None:
    out.space(*match.span())


def comment(scanner: Scanner, out: Builder, match: Match) -> None:
    out.comments.append(match.span())


def body(scanner: Scanner, out: Builder, match: Match) -> None:
    """The last group is prose, and the rest vanishes."""
    scanner.scan(out, *match.span(match.re.groups))


def aside(scanner: Scanner, out: Builder, match: Match) -> None:
    scanner.scan_aside(out, *match.span(match.re.groups))


def heading(scanner: Scanner, out: Builder, match: Match) -> None:
    scanner.scan_block(out, *match.span(match.re.groups), Role.HEADING)


def item(scanner: Scanner, out: Builder, match: Match) -> None:
    out.start_block(Role.ITEM)


def paragraph(scanner: Scanner, out: Builder, match: Match) -> None:
    out.start_block()


def escaped(scanner: Scanner, out: Builder, match: Match) -> None:
    out.literal(*match.span(), match[0][-1])


def spelled(text: str) -> Action:
    return lambda _scanner, out, match: out.literal(*match.span(), text)


def emphasis(marks: str) -> tuple[str, Action]:
    """The rule that drops these marks at the edges of words."""
    return rf"(?<![\w{marks}])[{marks}]++(?=[^\s])|(?<=[^\s{marks}])[{marks}]++(?!\w)", hidden


def closed_end(out: Builder, opening: Match, closing: str) -> int:
    """Where a block ends: past `closing`, or with its paragraph if it is never closed."""
    end = out.find(closing, opening.end(), opening.endpos)
    return end + len(closing) if end >= 0 else min(out.paragraph_end(opening.end()), opening.endpos)


def display(out: Builder, start: int, end: int, ending: str) -> None:
    """A displayed formula, which may carry its sentence's comma or full stop as `ending`."""
    out.placeholder(start, end)
    following = out.source[end : end + 80].lstrip()
    if ending == ",":
        out.literal(end, end, ending)
    elif ending == "." or following[:1].isupper():
        out.end_block()


@lru_cache(maxsize=2)
def bracket_ends(source: str, skip: str) -> dict[int, int]:
    """For each closed bracket, the offset past its partner. Those inside `skip` do not count."""
    ends = {}
    stacks: dict[str, list[int]] = {"(": [], "[": [], "{": []}
    for match in re.finditer(rf"{skip}|(?P<bracket>[()\[\]{{}}])", source):
        if (bracket := match["bracket"]) in stacks:
            stacks[bracket].append(match.start())
        elif bracket and (stack := stacks["([{"[")]}".index(bracket)]]):
            ends[stack.pop()] = match.end()
    return ends
