"""A published dictionary of misspellings, with which text that is taken as correct is mended."""

import re
from collections.abc import Iterable

from psg_lsp.model.lexicon import Lexicon

# In lower case, too long to be an abbreviation, and no part of an identifier.
_PLAIN_WORD = re.compile(r'(?<![^ ("])[a-z]{5,}(?=[,.;:!?)"]*(?: |$))')


class KnownMisspellings:
    def __init__(self, lines: Iterable[str], lexicon: Lexicon) -> None:
        """From lines such as "recieve->receive". Only a non-word with one meaning is kept."""
        entries = (line.strip().lower().partition("->") for line in lines)
        self.meant = {
            wrong: right
            for wrong, _, right in entries
            if wrong.isalpha()
            and wrong not in lexicon
            and all(word in lexicon for word in right.split(" "))
        }

    def mend(self, sentence: str) -> str:
        """A misspelling that an editor overlooked would teach the model to keep it."""
        return _PLAIN_WORD.sub(lambda word: self.meant.get(word[0], word[0]), sentence)
