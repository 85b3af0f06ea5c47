"""What every reader of a revision log yields, and the filters that they all obey."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from psg_lsp.errors import PsgError
from psg_lsp.project import matches
from psg_lsp.prose.formats import PLAIN, Format


class Revision(NamedTuple):
    """A document, or a part of one, before and after an edit."""

    before: str
    after: str
    document: str
    commit: str = ""
    format: Format = PLAIN
    all_read: bool = True  # Whether the editor went through it all, and not only near the edits.


@dataclass(frozen=True)
class Filters:
    paths: tuple[str, ...] = ()
    since: date = date.min
    until: date = date.max
    author: re.Pattern[str] | None = None
    message: re.Pattern[str] | None = None

    @classmethod
    def parse(
        cls, paths: Sequence[str], since: str | None, until: str | None, *patterns: str | None
    ) -> "Filters":
        try:
            first = date.fromisoformat(since) if since else date.min
            last = date.fromisoformat(until) if until else date.max
        except ValueError:
            raise PsgError("write the dates of --since and --until as 2024-01-31") from None
        try:
            author, message = (re.compile(p, re.IGNORECASE) if p else None for p in patterns)
        except re.error as error:
            raise PsgError(f"bad regular expression {error.pattern!r}: {error}") from None
        return cls(tuple(paths), first, last, author, message)

    @property
    def need_history(self) -> bool:
        return self != Filters(self.paths)

    def takes_path(self, path: str) -> bool:
        return not self.paths or matches(self.paths, path)

    def takes(self, timestamp: str, author: str, message: str) -> bool:
        """`timestamp` opens with an ISO date."""
        return (
            self.since.isoformat() <= timestamp[:10] <= self.until.isoformat()
            and (not self.author or bool(self.author.search(author)))
            and (not self.message or bool(self.message.search(message)))
        )
