"""The sizes of a network, readable without torch."""

from dataclasses import dataclass

BEAM = 4  # How many continuations a decoder step offers.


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
