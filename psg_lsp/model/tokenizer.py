"""Words to token ids and back, for training and serving alike."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from psg_lsp.model.words import Words
from psg_lsp.text import PLACEHOLDER

BEGIN, PAD, END, UNKNOWN = range(4)  # RoBERTa's numbering.
INFORMAL = UNKNOWN  # RoBERTa knows all text. After BEGIN, this asks it for standard English.
LONGEST_WORD = 24  # Tokens. The rest of a longer word is not read.


class Encoded(NamedTuple):
    ids: list[int]
    starts: list[int]  # The first token of each word, then the end token.


class Tokenizer(ABC):
    """Encodes unit by unit, so that no token crosses the edge of what carries a tag."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.word = lru_cache(maxsize=1 << 15)(self._word)

    @abstractmethod
    def _word(self, word: str) -> list[int]: ...

    @abstractmethod
    def decode(self, ids: Sequence[int]) -> str: ...

    def units(self, words: Words) -> Words:
        """The words of `sentence_words`, cut into the units that carry tags."""
        return words

    def knows(self, text: str) -> bool:
        # SentencePiece writes the first for a space, and the others for what it cannot write.
        return set(text).isdisjoint("\u2581\u2047\ufffd") and UNKNOWN not in self._word(text)

    def encode(self, words: Words, *, informal: bool = False) -> Encoded:
        ids, starts = [BEGIN, INFORMAL] if informal else [BEGIN], []
        for word in words:
            starts.append(len(ids))
            ids += self.word(word)
        return Encoded([*ids, END], [*starts, len(ids)])

    def target(self, words: Words) -> list[int]:
        """What a decoder writes for these words."""
        return self.encode(words).ids[1:]


class WordTokenizer(Tokenizer):
    """RoBERTa's."""

    def __init__(self, path: Path) -> None:
        import tokenizers

        super().__init__(path)
        self._pieces = tokenizers.Tokenizer.from_file(str(path)).compile()
        # A pretrained encoder already reads its mask as "some word stands here".
        self._placeholder = self._pieces.encode("<mask>", add_special_tokens=False).ids

    def _word(self, word: str) -> list[int]:
        if PLACEHOLDER in word:
            return self._placeholder
        return self._pieces.encode(_whole(word[:200]), add_special_tokens=False).ids[:LONGEST_WORD]

    def decode(self, ids: Sequence[int]) -> str:
        text = self._pieces.decode(ids, skip_special_tokens=False)
        return text.replace("<mask>", " " + PLACEHOLDER)


class PieceTokenizer(Tokenizer):
    """SentencePiece's, whose units are pieces or characters."""

    def __init__(self, path: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        super().__init__(path)
        self._pieces = SentencePieceProcessor(model_proto=path.read_bytes())

    def __len__(self) -> int:
        return len(self._pieces)

    def _word(self, word: str) -> list[int]:
        return self._pieces.encode(_whole(word))

    def decode(self, ids: Sequence[int]) -> str:
        return self._pieces.decode(list(ids))

    def units(self, words: Words) -> Words:
        text = "".join(words).removeprefix(" ")
        offsets = self._pieces.encode(_whole(text), return_type="offset_mapping")["offsets"]
        edges = sorted({0, *(end for _, end in offsets), len(text)})
        return tuple(text[start:end] for start, end in pairwise(edges))


def _whole(text: str) -> str:
    """The libraries reject lone surrogates."""
    return text.encode(errors="replace").decode()
