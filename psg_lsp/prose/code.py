"""Finds the comments and docstrings of a program with tree-sitter."""

import re
import time
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser, Point, Tree

from psg_lsp.errors import PsgError
from psg_lsp.prose.builder import Builder, mask
from psg_lsp.prose.comments import read_comments
from psg_lsp.text import PLACEHOLDER, Edit, apply_edits

_COMMENTS = ("comment", "line_comment", "block_comment")
_PATIENCE, _SLOWEST = 2, 200_000  # Seconds of CPU, and bytes for each further second.
_MOST_OPEN = 1000  # Angle brackets.
_INLINE_TAG = re.compile(r"\{@[^{}]{0,300}\}")  # Of Javadoc and JSDoc. It may span lines.
# At each of Python's comment lines, its parser reads on through all that follow.
_COMMENT_LINE = re.compile(r"#.*")
_COMMENT_RUN = re.compile(r"(?m)^[ \t]*+#.*+(?:\s++#.*+)++")
_LEADERS = re.compile(r"\A(?:#+:?|//+[!<]*|/\*+[!<]*)|(?<=\n)[ \t]*\*+(?!\S)|\*+/\Z")


def read(out: Builder, grammar: str) -> None:
    source = out.source
    text = _COMMENT_RUN.sub(_as_one_line, source) if grammar == "python" else source
    # One byte a character, so that the tree's offsets are the source's.
    tree = _parse(text.encode("ascii", "replace"), grammar)
    found = set()
    # A query would be shorter, but takes quadratic time on some broken programs.
    waiting = [tree.root_node]
    while waiting:
        node = waiting.pop()
        if (kind := node.type) == "identifier":
            out.identifiers.add(source[node.start_byte : node.end_byte].lower())
        elif kind in _COMMENTS and grammar == "python":
            lines = _COMMENT_LINE.finditer(source, node.start_byte, node.end_byte)
            found |= {(*line.span(), "comment") for line in lines}
        elif kind in _COMMENTS:
            found.add((node.start_byte, node.end_byte, "comment"))
        else:
            waiting += node.named_children
            if grammar == "python" and kind in (
                "module",
                "function_definition",
                "class_definition",
            ):
                found |= {(n.start_byte, n.end_byte, "docstring") for n in _docstring(node)}

    parts: list[str] = []
    groups: list[tuple[int, int]] = []
    done, joins = 0, False
    for start, end, kind in sorted(found):
        if start < done:  # In a broken program, a comment may lie inside a string.
            continue
        if (
            kind == "docstring"
            and source[start - 1] == "'"
            and not source.endswith("'''", 0, start)
        ):
            continue  # An added apostrophe would end it.
        text, between = source[start:end].rstrip(), source[done:start]
        if kind == "comment":
            out.comments.append((start, end))
            text = _LEADERS.sub(lambda match: " " * len(match[0]), text)
        text = mask(text, _INLINE_TAG, PLACEHOLDER)
        is_line = kind == "comment" and not source.startswith("/*", start)
        if joins and is_line and between.isspace() and between.count("\n") == 1:
            groups[-1] = groups[-1][0], end
        else:
            groups.append((start, end))
        parts += between, text
        done, joins = start + len(text), is_line
    out.source = "".join(parts) + source[done:]
    if grammar == "go":
        out.source = apply_edits(out.source, _subjects(out.source, groups))
    for start, end in groups:
        read_comments(out, start, end)


def _as_one_line(run: re.Match[str]) -> str:
    return run[0].replace("\r", " ").replace("\n", " ")


def _parse(source: bytes, grammar: str) -> Tree:
    """The parser takes quadratic time over some broken programs, so it is fed only for a while."""
    deadline = time.thread_time() + _PATIENCE + len(source) / _SLOWEST

    def feed(at: int, _point: Point) -> bytes:
        return source[at : at + 256] if time.thread_time() < deadline else b""

    # Java's parser stalls on such a run only after it has read all, and then cannot be stopped.
    runs = re.findall(rb"<[^>;]*", source) if grammar == "java" else []
    if all(run.count(b"<") <= _MOST_OPEN for run in runs):
        tree = Parser(_grammar(grammar)).parse(feed)
        if time.thread_time() < deadline:
            return tree
    raise PsgError("not checked: the program takes too long to parse")


def _docstring(owner: Node) -> list[Node]:
    node = owner.child_by_field_name("body") or owner
    for kind in ("expression_statement", "string"):
        first = next((child for child in node.named_children if child.type != "comment"), None)
        if first is None or first.type != kind:
            return []
        node = first
    return [child for child in node.named_children if child.type == "string_content"]


def _subjects(source: str, groups: list[tuple[int, int]]) -> Iterator[Edit]:
    """A comment in Go opens with the name that it describes, as in "Aliases is a list"."""
    for start, end in groups:
        opening = re.compile(r"\s*(\w+)").match(source, start, end)
        declaration = "".join(source[end : end + 200].split("\n")[1:2])
        if opening and opening[1] in re.findall(r"\w+", declaration):
            yield Edit(*opening.span(1), PLACEHOLDER * len(opening[1]))


@cache
def _grammar(name: str) -> Language:
    module = import_module(f"tree_sitter_{'typescript' if name == 'tsx' else name}")
    return Language((getattr(module, f"language_{name}", None) or module.language)())
