"""A loaded model: sentences to tags, and flagged spans to their rewrites.

A sentence is padded to a length that depends on it alone, and the integer kernels scale each row
alone. So on the CPU its results are the same, bit for bit, in any batch.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from psg_lsp.model.backend import Backend, open_backend
from psg_lsp.model.decode import decode
from psg_lsp.model.diff import Tag
from psg_lsp.model.folder import LEXICON, TOKENIZER, read_manifest, reading
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.tokenizer import PAD, Encoded, Tokenizer
from psg_lsp.model.weights import Array
from psg_lsp.model.words import Words, split_words

_READ_STEP, _WRITE_STEP = 4, 32  # Lengths are padded to multiples of these.


@dataclass
class Reading:
    words: Words
    encoded: Encoded
    tags: Array  # Probabilities: a row for each word and one for the end, a column for each Tag.
    early: float  # The early head's highest probability of an error.
    states: Array | None = None  # None if the sentence left at the early exit.

    @property
    def errors(self) -> Array:
        return np.asarray(1 - self.tags[:, Tag.KEEP])


class Span(NamedTuple):
    reading: Reading
    start: int
    end: int
    given: Sequence[str] = ()  # Texts to score besides those that the decoder finds.


class Model:
    def __init__(self, folder: Path, device: str | Backend = "auto") -> None:
        self.folder, self.manifest = folder, read_manifest(folder)
        with reading(folder / TOKENIZER):
            self.tokenizer = Tokenizer(folder / TOKENIZER)
        self.backend = (
            open_backend(folder, self.manifest, device) if isinstance(device, str) else device
        )
        with reading(folder / LEXICON):
            self.lexicon = Lexicon.load(folder / LEXICON)

    def fits(self, words: Words) -> bool:
        return len(self.tokenizer.encode(words).ids) <= self.manifest.shape.positions

    def read(self, sentences: Sequence[Words], exit_below: Sequence[float]) -> list[Reading]:
        """Tag sentences that fit. Each has its own bar for the early exit; 0 shuts the exit."""
        encoded = [self.tokenizer.encode(words) for words in sentences]
        readings: dict[int, Reading] = {}
        for length, batch in self._batches([len(e.ids) for e in encoded], _READ_STEP, 1):
            ids = _pad([encoded[at].ids for at in batch], length)
            hidden, logits = self.backend.run("lower", ids)
            for at, tags in zip(batch, _softmax(self.backend.fetch(logits)), strict=True):
                tags = tags[encoded[at].starts]
                early = float(1 - tags[:, Tag.KEEP].min())
                readings[at] = Reading(sentences[at], encoded[at], tags, early)
            rows = np.flatnonzero([readings[at].early >= exit_below[at] for at in batch])
            if not len(rows):
                continue
            states, logits = map(
                self.backend.fetch, self.backend.run("upper", ids[rows], hidden[rows])
            )
            for row, state, tags in zip(rows, states, _softmax(logits), strict=True):
                done = readings[batch[row]]
                done.tags, done.states = tags[done.encoded.starts], state[: len(done.encoded.ids)]
        return [readings[at] for at in range(len(sentences))]

    def write(self, spans: Sequence[Span]) -> list[dict[str, float]]:
        """For each span, texts that might replace it, with their log probabilities."""
        found: dict[int, dict[str, float]] = {}
        lengths = [len(span.reading.encoded.ids) for span in spans]
        for length, batch in self._batches(lengths, _WRITE_STEP, 2):
            states = np.zeros((len(batch), length, self.manifest.shape.width), np.float32)
            places, given = [], []
            for row, at in enumerate(batch):
                source, start, end, texts = spans[at]
                states[row, : lengths[at]] = source.states
                places.append((row, source.encoded.starts[start], source.encoded.starts[end]))
                given.append([tuple(self.tokenizer.target(split_words(t))[:-1]) for t in texts])
            ids = _pad([spans[at].reading.encoded.ids for at in batch], length)
            results = decode(self.backend, ids, states, np.array(places), given)
            for at, result in zip(batch, results, strict=True):
                # Two tokenisations may spell one text; the likelier is written last.
                ranked = sorted(result.items(), key=lambda item: item[1])
                found[at] = {self.tokenizer.decode(tokens): score for tokens, score in ranked}
        return [found[at] for at in range(len(spans))]

    def _batches(
        self, lengths: list[int], step: int, scale: int
    ) -> Iterator[tuple[int, list[int]]]:
        groups = defaultdict(list)
        for at, length in enumerate(lengths):
            groups[-(-length // step) * step].append(at)
        for length, group in groups.items():
            size = max(scale * self.backend.batch_tokens // length, 1)
            yield from ((length, group[at : at + size]) for at in range(0, len(group), size))


def _pad(rows: list[list[int]], length: int) -> Array:
    return np.array([row + [PAD] * (length - len(row)) for row in rows], np.int64)


def _softmax(logits: Array) -> Array:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(raised / raised.sum(-1, keepdims=True))
