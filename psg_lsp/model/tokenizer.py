"""Words to token ids and back, for training and serving alike."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import tokenizers

from psg_lsp.model.words import Words
from psg_lsp.text import PLACEHOLDER

BEGIN, PAD, END = 0, 1, 2  # RoBERTa's numbering.
INFORMAL = 3  # No text has this token. After BEGIN, it asks for standard English.
LONGEST_WORD = 24  # Tokens. The rest of a longer word is not read.


class Encoded(NamedTuple):
    ids: list[int]
    starts: list[int]  # The first token of each word, then the end token.


class Tokenizer:
    """Encodes word by word, so that no token crosses a word's edge."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._pieces = tokenizers.Tokenizer.from_file(str(path)).compile()
        # A pretrained encoder already reads its mask as "some word stands here".
        self._placeholder = self._pieces.encode("<mask>", add_special_tokens=False).ids
        self.word = lru_cache(maxsize=1 << 15)(self._word)

    def _word(self, word: str) -> list[int]:
        if PLACEHOLDER in word:
            return self._placeholder
        whole = word[:200].encode(errors="replace").decode()  # The library rejects lone surrogates.
        return self._pieces.encode(whole, add_special_tokens=False).ids[:LONGEST_WORD]

    def encode(self, words: Words, *, informal: bool = False) -> Encoded:
        ids, starts = [BEGIN, INFORMAL] if informal else [BEGIN], []
        for word in words:
            starts.append(len(ids))
            ids += self.word(word)
        return Encoded([*ids, END], [*starts, len(ids)])

    def target(self, words: Words) -> list[int]:
        """What the decoder writes for a span's new words."""
        return self.encode(words).ids[1:]

    def decode(self, ids: Sequence[int]) -> str:
        text = self._pieces.decode(ids, skip_special_tokens=False)
        return text.replace("<mask>", " " + PLACEHOLDER)
