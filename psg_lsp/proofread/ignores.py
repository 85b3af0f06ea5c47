"""What the writer has told psg to leave alone."""

from dataclasses import dataclass

from psg_lsp.proofread.kinds import Kind
from psg_lsp.proofread.suggestions import Suggestion
from psg_lsp.text import STRAIGHT_QUOTES

# These say that a word is no word. The others are about how it is used.
_ABOUT_THE_WORD = {Kind.SPELLING, Kind.DIALECT, Kind.SPACING, Kind.APOSTROPHE, Kind.HYPHENATION}


def dictionary_word(suggestion: Suggestion) -> str | None:
    """The entry that would silence `suggestion`, if a dictionary is the place for that."""
    word = suggestion.old.translate(STRAIGHT_QUOTES).removesuffix("'s")
    return word if suggestion.kind in _ABOUT_THE_WORD and word.replace("'", "").isalpha() else None


@dataclass(frozen=True)
class Ignores:
    kinds: frozenset[Kind] = frozenset()
    words: frozenset[str] = frozenset()  # In lower case.
    keys: frozenset[str] = frozenset()

    def allows(self, suggestion: Suggestion) -> bool:
        if suggestion.kind in self.kinds or suggestion.key in self.keys:
            return False
        if suggestion.kind not in _ABOUT_THE_WORD | {Kind.REPLACE, Kind.CAPITALIZATION}:
            return True
        word = suggestion.old.translate(STRAIGHT_QUOTES).lower().removesuffix("'s")
        singulars = {word, word.removesuffix("s"), word.removesuffix("es")}
        if word.endswith("ies"):
            singulars.add(word[:-3] + "y")
        return self.words.isdisjoint(singulars)
