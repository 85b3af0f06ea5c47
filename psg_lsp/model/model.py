"""A loaded model of the bundled kind: sentences to tags, and flagged spans to their rewrites."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from psg_lsp.model.backend import Backend
from psg_lsp.model.decode import Search, Tokens, decode
from psg_lsp.model.diff import Tag
from psg_lsp.model.folder import LEXICON, reading
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.loaded import WRITE_STEP, Loaded, pad, softmax
from psg_lsp.model.shape import BEAM, LONGEST_SPAN
from psg_lsp.model.shorthand import MARKS, expand, shorten
from psg_lsp.model.tokenizer import Encoded
from psg_lsp.model.weights import Array
from psg_lsp.model.words import Words, split_words

_SEARCH = Search(BEAM, LONGEST_SPAN, floor=math.log(0.02))


@dataclass
class Reading:
    words: Words
    encoded: Encoded
    tags: Array  # Probabilities: a row for each word and one for the end, a column for each Tag.
    early: float  # The early head's highest probability of an error.
    states: Any = None  # On the device. None if the sentence left at the early exit.

    @property
    def errors(self) -> Array:
        return np.asarray(1 - self.tags[:, Tag.KEEP])


class Span(NamedTuple):
    reading: Reading
    start: int
    end: int
    given: Sequence[str] = ()  # Texts to score besides those that the decoder finds.


class Model(Loaded):
    def __init__(self, folder: Path, device: str | Backend = "auto") -> None:
        super().__init__(folder, device)
        with reading(folder / LEXICON):
            self.lexicon = Lexicon.load(folder / LEXICON)

    def read(
        self, sentences: Sequence[Words], exit_below: Sequence[float], *, informal: bool = False
    ) -> list[Reading]:
        """Tag sentences that fit. Each has its own bar for the early exit; 0 shuts the exit."""
        encoded = [self.tokenizer.encode(words, informal=informal) for words in sentences]
        backend = self.backend

        def lower(batch: list[int], length: int) -> list[tuple[Reading, Any]]:
            hidden, logits = backend.run("lower", pad([encoded[at].ids for at in batch], length))
            found = []
            for row, (at, tags) in enumerate(
                zip(batch, softmax(backend.fetch(logits)), strict=True)
            ):
                tags = tags[encoded[at].starts]
                early = float(1 - tags[:, Tag.KEEP].min())
                goes_on = hidden[row, : len(encoded[at].ids)] if early >= exit_below[at] else None
                found.append((Reading(sentences[at], encoded[at], tags, early), goes_on))
            return found

        def upper(batch: list[int], length: int) -> list[tuple[Array, Array]]:
            ids = pad([doubted[at][0].encoded.ids for at in batch], length)
            hidden = backend.stack([doubted[at][1] for at in batch], length)
            states, logits = backend.run("upper", ids, hidden)
            return list(zip(states, softmax(backend.fetch(logits)), strict=True))

        first = self._in_batches(lower, [len(e.ids) for e in encoded])
        doubted = [pair for pair in first if pair[1] is not None]
        lengths = [len(doubt.encoded.ids) for doubt, _ in doubted]
        finals = self._in_batches(upper, lengths)
        for (done, _), (states, tags) in zip(doubted, finals, strict=True):
            done.tags, done.states = tags[done.encoded.starts], states[: len(done.encoded.ids)]
        return [done for done, _ in first]

    def write(self, spans: Sequence[Span]) -> list[dict[str, float]]:
        """For each span, texts that might replace it, with their log probabilities."""

        marks = tuple(token for mark in MARKS for token in self.tokenizer.word(mark))
        search = _SEARCH._replace(rows=self.backend.batch_tokens // 6, also=marks)

        def run(batch: list[int], length: int) -> list[dict[str, float]]:
            chosen = [spans[at] for at in batch]
            padded = self.backend.stack([span.reading.states for span in chosen], length)
            places = [
                (row, source.encoded.starts[start], source.encoded.starts[end])
                for row, (source, start, end, _) in enumerate(chosen)
            ]
            state, *context = self.backend.run("start", padded, np.array(places))
            context.append(pad([span.reading.encoded.ids for span in chosen], length))
            found = decode(self.backend, state, context, list(map(self._given, chosen)), search)
            return list(map(self._texts, chosen, found))

        lengths = [len(span.reading.encoded.ids) for span in spans]
        return self._in_batches(run, lengths, step=WRITE_STEP)

    def _given(self, span: Span) -> list[Tokens]:
        old = span.reading.words[span.start : span.end]
        texts = (shorten(old, text) if self.manifest.format > 1 else text for text in span.given)
        return [tuple(self.tokenizer.target(split_words(text))[:-1]) for text in texts]

    def _texts(self, span: Span, found: dict[Tokens, float]) -> dict[str, float]:
        old = span.reading.words[span.start : span.end]
        texts: dict[str, float] = {}
        for tokens, score in found.items():  # Several sequences may spell one text.
            text = expand(old, self.tokenizer.decode(tokens))
            texts[text] = float(np.logaddexp(texts.get(text, -math.inf), score))
        return texts
