"""Which words stand side by side in correct prose."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from psg_lsp.model.words import Words
from psg_lsp.text import Edit

_UNIT = re.compile(r"[\w']+|\S")
_EXPECTED = 2  # Chance alone must make a pair this common before its absence says anything.
_JARRING = 0.05  # A pair jars if it is seen less than this share as often as chance would have it.


class Neighbours:
    def __init__(self, sentences: Iterable[str]) -> None:
        self._words: Counter[str] = Counter()
        self._pairs: Counter[int] = Counter()  # By hash, which is far smaller than two strings.
        for sentence in sentences:
            units = _UNIT.findall(sentence.lower())
            self._words.update(units)
            self._pairs.update(map(hash, pairwise(units)))
        self._total = self._words.total() or 1

    def share(self, word: str, following: str) -> float:
        """How often the one is followed by the other. It is understated for a rare word."""
        return self._pairs[hash((word, following))] / (self._words[word] + 10)

    def jar(self, words: Words, edit: Edit) -> bool:
        """Whether the edit puts two words together that writers keep apart, as in "the of"."""
        before, after = words[max(edit.start - 1, 0) : edit.start], words[edit.end : edit.end + 1]
        for pair in pairwise(_UNIT.findall("".join([*before, edit.text, *after]).lower())):
            expected = self._words[pair[0]] * self._words[pair[1]] / self._total
            if expected >= _EXPECTED and self._pairs[hash(pair)] < _JARRING * expected:
                return True
        return False
