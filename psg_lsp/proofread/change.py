"""An edit seen in its sentence: the view that kinds, guards and scores all work from."""

from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import OSA

from psg_lsp.model.words import Words, split_words
from psg_lsp.text import Edit


def bare(words: Words) -> list[str]:
    return [word.strip().lower() for word in words]


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


@dataclass(frozen=True)
class Change:
    words: Words
    edit: Edit

    @cached_property
    def old_text(self) -> str:
        return "".join(self.words[self.edit.start : self.edit.end])

    @cached_property
    def old(self) -> list[str]:
        """The words that go, in lower case without white space. So are the next three."""
        return bare(self.words[self.edit.start : self.edit.end])

    @cached_property
    def new(self) -> list[str]:
        return bare(split_words(self.edit.text))

    @cached_property
    def before(self) -> list[str]:
        return bare(self.words[: self.edit.start])

    @cached_property
    def after(self) -> list[str]:
        return bare(self.words[self.edit.end :])

    @cached_property
    def removed(self) -> list[str]:
        return [word for word in self.old if word not in self.new]

    @cached_property
    def added(self) -> list[str]:
        return [word for word in self.new if word not in self.old]

    @cached_property
    def distance(self) -> int:
        """How many slips of the finger lie between the old text and the new."""
        return OSA.distance(self.old_text.strip().lower(), self.edit.text.strip().lower())

    @property
    def respells(self) -> bool:
        """Whether one word becomes another that looks like it."""
        single = len(self.old) == len(self.new) == 1 and self.old[0][:1].isalpha()
        return single and self.distance <= 1 + (len(self.old[0]) + len(self.new[0])) // 8
