"""Trains the SentencePiece tokenizer of a model that starts from scratch."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from sentencepiece import SentencePieceTrainer

from psg_lsp.errors import PsgError
from psg_lsp.model.shape import RecurrentShape
from psg_lsp.model.tokenizer import BEGIN, END, PAD, UNKNOWN


def train_pieces(sentences: Iterator[str], shape: RecurrentShape, path: Path) -> None:
    """Little text may give fewer pieces than the shape asks for."""
    by_character, model = shape.unit == "characters", BytesIO()
    try:
        SentencePieceTrainer.train(
            sentence_iterator=sentences,
            model_writer=model,
            model_type="char" if by_character else "unigram",
            vocab_size=shape.vocabulary,
            hard_vocab_limit=False,
            character_coverage=1 if by_character else 0.999,
            # The library's defaults lose text.
            normalization_rule_name="identity",
            remove_extra_whitespaces=False,
            byte_fallback=not by_character,
            add_dummy_prefix=False,
            bos_id=BEGIN,
            pad_id=PAD,
            eos_id=END,
            unk_id=UNKNOWN,
            minloglevel=2,
        )
    except RuntimeError as error:
        raise PsgError(f"the tokenizer could not be trained: {error}") from None
    path.write_bytes(model.getvalue())
