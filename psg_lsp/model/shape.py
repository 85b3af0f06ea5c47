"""The sizes of a network, readable without torch."""

from dataclasses import dataclass
from typing import Literal

BEAM = 4  # How many continuations a step of the span decoder offers.
COMMON = 12288  # Tokens are numbered by frequency. In serving, the rest are only scored if wanted.
LONGEST_SPAN = 10  # Tokens that it writes, with the end token.


@dataclass(frozen=True)
class Shape:
    """The defaults are those of roberta-base."""

    vocabulary: int = 50265
    width: int = 768
    layers: int = 12
    heads: int = 12
    feed_forward: int = 3072
    positions: int = 160
    exit_layer: int = 6
    decoder_width: int = 384
    decoder_heads: int = 4


@dataclass(frozen=True)
class RecurrentShape:
    unit: Literal["pieces", "characters"]
    vocabulary: int = 32000
    width: int = 300
    layers: int = 1
    bidirectional: bool = True
    tag_head: Literal["none", "plain", "attention"] = "none"
    dropout: float = 0
    positions: int = 100  # Longer sentences are left out of training, and served in windows.
    beam: int = 10


AnyShape = Shape | RecurrentShape
