"""Mistakes that need no word list: slips of single characters, and those of Japanese."""

import re
from collections.abc import Callable
from random import Random

_PARTICLES = "はがをにでのともへ"
_PARTICLE = re.compile(rf"(?<=[\u30a1-\u30fc\u4e00-\u9fff\ufffc])[{_PARTICLES}](?![\u3041-\u3096])")
_KANA = re.compile(r"[\u3041-\u3096\u30a1-\u30fc]")
# Kana that differ in voicing, in size, or by one key.
_ALIKE = (
    "かが きぎ くぐ けげ こご さざ しじ すず せぜ そぞ ただ てで とど "
    "はばぱ ひびぴ ふぶぷ へべぺ ほぼぽ つっ やゃ ゆゅ よょ いう おを わは "
    "るれ まも なに んな らり"
).split()
_TO_KATAKANA = {code: code + 0x60 for code in range(0x3041, 0x3097)}
_ALIKE += [group.translate(_TO_KATAKANA) for group in _ALIKE]


class Slips:
    def __init__(self, random: Random) -> None:
        self.random = random

    def corrupt(self, sentence: str) -> str:
        pick = self.random.choice
        anywhere = _KANA if _KANA.search(sentence) else re.compile(r"[^\W\d]")
        kinds: list[tuple[re.Pattern[str], Callable[[str], str], float]] = [
            (_PARTICLE, lambda old: pick(_PARTICLES), 4),
            (_PARTICLE, lambda old: "", 3),
            (_PARTICLE, lambda old: pick([old + pick(_PARTICLES), pick(_PARTICLES) + old]), 2),
            (_KANA, lambda old: pick(next((g for g in _ALIKE if old in g), old)), 3),
            (anywhere, lambda old: "", 3),
            (anywhere, lambda old: old * 2, 2),
            (re.compile(anywhere.pattern * 2), lambda old: old[::-1], 1),
        ]
        for _ in range(pick([1, 1, 1, 2])):
            for pattern, slip, _ in self.random.choices(kinds, [kind[2] for kind in kinds], k=5):
                if places := list(pattern.finditer(sentence)):
                    at = pick(places)
                    sentence = sentence[: at.start()] + slip(at[0]) + sentence[at.end() :]
                    break
        return sentence
