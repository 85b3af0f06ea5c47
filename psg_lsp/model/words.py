"""Words: the unit that carries a tag. White space belongs to the word after it."""

import regex

from psg_lsp.text import STRAIGHT_QUOTES

# Japanese and Chinese put no space between words, so each of their characters stands alone.
_LETTER = r"[\w--[\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f]]"
_WORD = regex.compile(rf"(?V1)\s*(?:\d+(?:[.,:]\d+)+{_LETTER}*|{_LETTER}+(?:'{_LETTER}+)*|\X)|\s+")

Words = tuple[str, ...]


def split_words(text: str) -> Words:
    """Split without loss: the words join to `text`."""
    return tuple(_WORD.findall(text))


def sentence_words(sentence: str) -> Words:
    """A sentence as the model reads it: after one space, with straight quotes.

    The space makes the first word look like any other, so an insertion before it is an insertion.
    """
    return split_words(" " + sentence.translate(STRAIGHT_QUOTES))


def match_case(word: str, model: str) -> str:
    """A lower-case `word` with the leading white space and the capitals of `model`."""
    core = model.lstrip()
    if core.isupper() and len(core) > 1:
        word = word.upper()
    elif core[:1].isupper() and core != "I":
        word = word.capitalize()
    return model[: len(model) - len(core)] + word
