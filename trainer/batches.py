"""Pairs to labelled examples, and examples to tensors."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from psg_lsp.errors import PsgError
from psg_lsp.model.decode import LONGEST_TARGET
from psg_lsp.model.diff import diff_words, tag_words
from psg_lsp.model.shorthand import shorten
from psg_lsp.model.tokenizer import PAD, Tokenizer
from psg_lsp.model.words import sentence_words, split_words
from trainer.files import SYNTHETIC, Pair

IGNORED = -100  # No loss is taken where this is the label.


class Example(NamedTuple):
    ids: list[int]
    tags: list[int]  # On each word's first token, and on the end token.
    spans: list[tuple[int, int, list[int]]]  # First token, end token, and what to write.
    synthetic: bool


class Batch(NamedTuple):
    ids: Tensor
    tags: Tensor
    spans: Tensor
    targets: Tensor
    synthetic: Tensor  # Which rows no editor wrote.

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device) for tensor in self))


def label_all(pairs: Iterable[Pair], tokenizer: Tokenizer, positions: int) -> list[Example]:
    """The examples that fit a network with that many positions."""
    examples = (label(pair, tokenizer) for pair in pairs)
    fitting = [example for example in examples if len(example.ids) <= positions]
    if not fitting:
        raise PsgError(f"the sentences exceed the model's {positions} tokens")
    return fitting


def label(pair: Pair, tokenizer: Tokenizer) -> Example:
    words = sentence_words(pair.source)
    edits = pair.edits or diff_words(words, sentence_words(pair.target))
    ids, starts = tokenizer.encode(words, informal=pair.edits is not None)
    tags = [IGNORED] * len(ids)
    for start, tag in zip(starts, tag_words(len(words), edits), strict=True):
        tags[start] = tag
    spans = [
        (starts[start], starts[end], tokenizer.target(split_words(shorten(words[start:end], text))))
        for start, end, text in edits
    ]
    short = [span for span in spans if len(span[2]) <= LONGEST_TARGET]
    return Example(ids, tags, short, pair.document == SYNTHETIC)


def make_batches(examples: Iterable[Example], tokens: int, random: Random) -> list[Batch]:
    """Batches of like length and about `tokens` tokens, in a shuffled order."""
    groups: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.ids)):
        if groups[-1] and (len(groups[-1]) + 1) * len(example.ids) > tokens:
            groups.append([])
        groups[-1].append(example)
    random.shuffle(groups)
    return [_batch(group) for group in groups if group]


def _batch(examples: list[Example]) -> Batch:
    spans = [(row, *span) for row, example in enumerate(examples) for span in example.spans]
    spans.sort(key=lambda span: -len(span[3]))  # So that each decoder step takes a prefix.
    return Batch(
        _padded([example.ids for example in examples], PAD),
        _padded([example.tags for example in examples], IGNORED),
        torch.tensor([span[:3] for span in spans], dtype=torch.long),
        _padded([span[3] for span in spans], IGNORED),
        torch.tensor([example.synthetic for example in examples]),
    )


def _padded(rows: Sequence[list[int]], filler: int) -> Tensor:
    width = max(map(len, rows), default=0)
    return torch.tensor([row + [filler] * (width - len(row)) for row in rows], dtype=torch.long)
