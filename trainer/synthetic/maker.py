"""What the makers of English mistakes share.

Each of their public methods makes one kind of mistake at one word, or returns None if that word
does not lend itself. Some results are still correct English. The model cannot tell those from
unchanged text, so it learns a low probability for them, which is right.
"""

from dataclasses import dataclass
from random import Random

from psg_lsp.model.lexicon import BASE, ING_FORM, PAST, VERB, Lexicon
from psg_lsp.model.words import Words, match_case
from psg_lsp.text import Edit
from trainer.synthetic.logged import LoggedMistakes


@dataclass(eq=False)
class Maker:
    lexicon: Lexicon
    logged: LoggedMistakes
    random: Random

    def _put(self, words: Words, at: int, choices: list[str]) -> Edit | None:
        choices = [choice for choice in choices if choice != words[at].strip().lower()]
        if not choices:
            return None
        return Edit(at, at + 1, match_case(self.random.choice(choices), words[at]))

    def _ordinary(self, words: Words, at: int, shortest: int = 2) -> bool:
        """A word of the language, and no name, unless it is a well-known one."""
        word = words[at].strip()
        plain = word.islower() or (word.istitle() and (at == 0 or self.lexicon.count(word) > 150))
        return plain and len(word) >= shortest and word.isalpha() and word in self.lexicon

    def _insert(self, words: Words, at: int, word: str) -> Edit | None:
        if not words[at].startswith(" "):
            return None
        if at == 0:
            common = words[0].istitle() and self.lexicon.families(words[0].strip())
            return Edit(0, 1, f" {word.title()}{words[0].lower() if common else words[0]}")
        return Edit(at, at, " " + word)

    def _drop(self, words: Words, at: int) -> Edit | None:
        if not all(word.startswith(" ") for word in words[at : at + 2]) or at + 1 == len(words):
            return None
        if at == 0 and words[0].istitle() and words[1].islower():
            return Edit(0, 2, words[1].title())
        return Edit(at, at + 1, "")

    def _is_verb(self, word: str) -> bool:
        """Whether the word's family is used as a verb often enough."""
        count = self.lexicon.count
        return any(
            count(slots[ING_FORM][0]) + count(slots[PAST][0]) > count(slots[BASE][0]) / 4
            for part, slots in self.lexicon.families(word)
            if part == VERB
        )
