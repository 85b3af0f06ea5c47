"""One-character marks with which the decoder reuses a span's own letters.

A change of case, spacing or hyphens gives a word quite other tokens. With a mark, such a change
is as easy to write for a rare name as for a common word.
"""

from collections.abc import Callable

from psg_lsp.model.words import Words


def _last(old: Words) -> str:
    return old[-1].lstrip()


MARKS: dict[str, Callable[[Words], str]] = {
    "^": lambda old: " " + _last(old)[:1].upper() + _last(old)[1:],
    "|": lambda old: " " + _last(old).lower(),
    "~": lambda old: " " + "".join(old).replace(" ", "").replace("-", ""),
    "=": lambda old: "".join(old).replace(" ", "-"),
}


def shorten(old: Words, text: str) -> str:
    """`text`, with a mark for its end if that follows from the `old` words."""
    for mark, spell in MARKS.items():
        if old and text.endswith(end := spell(old)) and end not in old:
            return text.removesuffix(end) + mark
    return text


def expand(old: Words, text: str) -> str:
    return text[:-1] + MARKS[text[-1]](old) if old and text[-1:] in MARKS else text
