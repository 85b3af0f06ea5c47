"""Recasts standard English as a text message, and records the way back word by word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from psg_lsp.model.words import Words, sentence_words, split_words
from psg_lsp.proofread import english
from psg_lsp.text import Edit
from trainer.files import SYNTHETIC, Pair, read_prose
from trainer.synthetic.typos import misspell

ABBREVIATIONS = {
    standard: short.split()
    for line in read_prose(Path(__file__).with_name("abbreviations.txt"))
    if not line.startswith("#")
    for standard, short in [line.split(": ")]
}
_SHORT = {standard.lower(): short for standard, short in ABBREVIATIONS.items()}
_OPENERS = (
    "Hey,|Hi,|Oh,|Haha.|Haha,|Yes,|Yes.|Ok.|Ok,|Okay,|Hmm.|Sorry,|Thanks.|No,|Well,|Oh.|Hello."
)
_CLOSERS = (
    "See you tomorrow.|See you later.|See you soon.|See you there.|Thanks.|Thank you.|Take care.|"
    "Good night.|Let me know.|Talk to you later.|How about you?|Haha.|Have a nice day."
)
_FILLERS = (
    "la lah lor leh ah meh hor lar wor le lo ar mah liao eh lol lmao :) :p ;) :D =) :(".split()
)
_DIGITS = dict(
    zip("two three four five six seven eight ten".split(), [*"2345678", "10"], strict=True)
)
_SOUNDS = [("ing$", "in"), ("ing$", "g"), ("^th", "d"), ("ck", "k"), ("ight", "ite"), ("s$", "z")]
_SOUNDS += [("y$", "i"), ("e$", ""), (r"(.)\1", r"\1"), ("er$", "a"), ("(.)$", r"\1\1\1")]
_LEFT_OUT = english.ARTICLES | {"i", "am", "is", "are", "do", "it", "to", "will", "i'm", "have"}


def meanings() -> dict[str, list[str]]:
    """What each short form stands for. A filler stands for nothing."""
    found: dict[str, list[str]] = {filler: [] for filler in _FILLERS}
    for standard, forms in ABBREVIATIONS.items():
        for form in dict.fromkeys(forms):
            found.setdefault(form, []).append(standard)
    return found


@dataclass(frozen=True)
class _Habits:
    """How often one writer does each thing."""

    shortens: float
    lowers: float
    lowers_first: float
    skips_marks: float
    trails_off: float
    glues: float
    fills: float
    skips_words: float

    @classmethod
    def pick(cls, random: Random) -> "_Habits":
        return cls(
            random.choice([0.15, 0.4, 0.6, 0.85]),
            random.choice([0, 0.7, 1, 1]),
            random.choice([0, 0, 1]),
            random.choice([0, 0.1, 0.5, 0.9]),
            random.choice([0, 0, 0.4, 0.85]),
            random.choice([0, 0, 0.9]),
            random.choice([0, 0, 0.3]),
            random.choice([0, 0.1, 0.3]),
        )


def as_message(sentences: Sequence[str], random: Random, *, unchanged: bool) -> Pair:
    target = _chatty(" ".join(sentences), random)
    words = sentence_words(target)
    source: list[str] = []
    edits = []
    left_out = ""
    for short, standard in [] if unchanged else _pieces(words, _Habits.pick(random), random):
        if not short:
            left_out += standard
            continue
        first, *rest = split_words(short)
        at = len(source)
        if first == standard and left_out:
            edits.append(Edit(at, at, left_out))
        elif first != standard:
            edits.append(Edit(at, at + 1, left_out + standard))
        edits += [Edit(at + step, at + step + 1, "") for step in range(1, len(rest) + 1)]
        source += [first, *rest]
        left_out = ""
    edits += [Edit(len(source), len(source), left_out)] * bool(left_out)
    if not source or sentence_words(text := "".join(source)[1:]) != tuple(source):
        return Pair(target, target, "", SYNTHETIC, ())
    return Pair(text, target, "", SYNTHETIC, tuple(edits))


def _chatty(text: str, random: Random) -> str:
    """With what messages have and edited prose lacks: greetings, odd names and bare digits."""
    if random.random() < 0.25:
        text = f"{random.choice(_OPENERS.split('|'))} {text}"
        text = re.sub(r"^(\w+, )(?!I\b|Tom|Mary)(\w)", lambda m: m[1] + m[2].lower(), text)
    if random.random() < 0.12:
        text += " " + random.choice(_CLOSERS.split("|"))
    if random.random() < 0.7:
        text = re.sub(r"\b(?:Tom|Mary)\b", lambda _: _name(random), text)
    if random.random() < 0.7:
        text = re.sub(r"(?<= )[a-z]+(?=[ .?,])", lambda m: _DIGITS.get(m[0], m[0]), text)
    return text


def _name(random: Random) -> str:
    starts, ends = (
        "b ch d h j k l m n r s sh t w x y z".split(),
        "a an e ei en i in ing o u".split(),
    )
    syllables = (random.choice(starts) + random.choice(ends) for _ in range(random.randint(2, 3)))
    return "".join(syllables).title()


def _pieces(words: Words, habits: _Habits, random: Random) -> Iterator[tuple[str, str]]:
    """Each stretch of the message, with the standard text that it stands for."""
    at, opens, glued = 0, True, False
    while at < len(words):
        standard = words[at]
        following = "".join(words[at + 1 : at + 2])
        if standard in (".", ",", "?", "!") and following[:1] in ("", " "):
            if random.random() < habits.fills * (0.4 if standard == "," else 1):
                yield " " + random.choice(_FILLERS), ""
            short = _mark(standard, habits, random)
            opens = short[-1:] in (".", "?", "!")
            glued = bool(short) and following[1:2].isalpha() and random.random() < habits.glues
            at += 1
        else:
            length, short = _shortened(words, at, habits, random)
            standard = "".join(words[at : at + length])
            at += length
            if not short:
                yield "", standard
                continue
            if standard.strip()[:1].isupper() and random.random() >= habits.lowers:
                short = short[:1].upper() + short[1:]
            elif not standard.isupper() or standard.strip() in ("I", "A", "OK"):
                short = short.lower()
            if opens and random.random() >= habits.lowers_first:
                short = short[:1].upper() + short[1:]
            short = " " * (standard.startswith(" ") and not glued) + short
            opens = glued = False
        yield short, standard


def _mark(mark: str, habits: _Habits, random: Random) -> str:
    if random.random() < habits.trails_off * (1 if mark == "." else 0.35):
        return "." * random.choice([2, 3, 3, 3, 4])
    if random.random() < habits.skips_marks * (0.5 if mark in "?!" else 1):
        return ""
    if random.random() < (0.2 if mark == "." else 0.08):
        return {".": ",", ",": " ,", "?": "??", "!": "!!!"}[mark]
    return mark


def _shortened(words: Words, at: int, habits: _Habits, random: Random) -> tuple[int, str]:
    """How many words are taken, and what is written for them."""
    word = words[at].strip()
    for length in range(min(5, len(words) - at), 0, -1):
        options = _SHORT.get("".join(words[at : at + length]).strip().lower())
        # A single letter for a small word is the mark of the keenest shorteners.
        rare = length == 1 and word.lower() in english.FUNCTION_WORDS - {"you", "your", "are"}
        if options and random.random() < habits.shortens ** (3 if rare else 1) * (1 - rare / 2):
            return length, options[int(len(options) * random.random() ** 2)]
    if word.lower() in _LEFT_OUT and random.random() < habits.skips_words:
        return 1, ""
    if "'" in word[1:] and random.random() < habits.shortens:
        return 1, word.replace("'", "")
    if word.islower() and word.isalpha() and len(word) > 3:
        chance = random.random() / habits.shortens
        if chance < 0.04:
            return 1, word[0] + re.sub("[aeiou]", "", word[1:])
        if chance < 0.07:
            return 1, misspell(word, random)
        if chance < 0.08:
            return 1, word[: max(4, len(word) // 2)]
        if chance < (0.5 if word.endswith("ing") else 0.2):
            fitting = [sound for sound in _SOUNDS if re.search(sound[0], word)]
            return 1, re.sub(*fitting[int(len(fitting) * random.random() ** 3)], word, count=1)
    return 1, word
