"""Pairs to labelled examples, and examples to tensors."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from psg_lsp.errors import PsgError
from psg_lsp.model.diff import diff_words, tag_words
from psg_lsp.model.shape import LONGEST_SPAN, AnyShape, Shape
from psg_lsp.model.shorthand import shorten
from psg_lsp.model.tokenizer import PAD, Tokenizer
from psg_lsp.model.words import sentence_words, split_words
from trainer.files import SYNTHETIC, Pair
from trainer.recipe import Recipe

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


def label_all(pairs: Iterable[Pair], tokenizer: Tokenizer, shape: AnyShape) -> list[Example]:
    """The examples that fit a network of that shape."""
    examples = (label(pair, tokenizer, whole=not isinstance(shape, Shape)) for pair in pairs)
    fitting = [example for example in examples if len(example.ids) <= shape.positions]
    if not fitting:
        raise PsgError(f"the sentences exceed the model's {shape.positions} tokens")
    return fitting


def label(pair: Pair, tokenizer: Tokenizer, *, whole: bool) -> Example:
    """With `whole`, the decoder writes the target sentence, and not each span."""
    words, target = (tokenizer.units(sentence_words(side)) for side in (pair.source, pair.target))
    informal = pair.edits is not None and not whole
    edits = pair.edits if informal and pair.edits else diff_words(words, target)
    ids, starts = tokenizer.encode(words, informal=informal)
    tags = [IGNORED] * len(ids)
    for start, tag in zip(starts, tag_words(len(words), edits), strict=True):
        tags[start] = tag
    if whole:
        spans = [(0, len(ids), tokenizer.target(target))]
    else:
        texts = (split_words(shorten(words[start:end], text)) for start, end, text in edits)
        spans = [
            (starts[edit.start], starts[edit.end], tokens)
            for edit, tokens in zip(edits, map(tokenizer.target, texts), strict=True)
            if len(tokens) <= LONGEST_SPAN
        ]
    return Example(ids, tags, spans, pair.document == SYNTHETIC)


def make_batches(examples: Iterable[Example], recipe: Recipe, random: Random) -> list[Batch]:
    """Batches of like length and of the recipe's size, in a shuffled order."""
    groups: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.ids)):
        if len(groups[-1]) >= (
            recipe.batch_sentences or recipe.batch_tokens // len(example.ids) or 1
        ):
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
