"""Finds a team's own vocabulary, and the substitutions that it makes again and again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from psg_lsp.model.diff import diff_words
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.words import Words, sentence_words
from psg_lsp.proofread.candidates import LONGEST_RUN
from psg_lsp.text import PLACEHOLDER
from trainer.files import Pair

_FEWEST = 5  # Times that a substitution must be made.
_JARGON = 3  # Times that an unknown word must be left standing.


def learn_house_style(lexicon: Lexicon, pairs: Sequence[Pair]) -> None:
    """Add to `lexicon`. A substitution counts if it is made more often than it is passed over."""
    made: Counter[tuple[str, str]] = Counter()
    for pair in pairs:
        words = sentence_words(pair.source)
        for start, end, new in diff_words(words, sentence_words(pair.target)):
            old = "".join(words[start:end])
            if 0 < end - start <= LONGEST_RUN and PLACEHOLDER not in old + new:
                made[old, new] += 1
    times: Counter[tuple[str, str]] = Counter()
    for (old, new), count in made.items():
        times[old.lower(), new.lower()] += count
    frequent = {old for (old, new) in made if times[old.lower(), new.lower()] >= _FEWEST}
    kept: Counter[str] = Counter()
    spelled: Counter[str] = Counter()
    for pair in pairs:
        words = sentence_words(pair.target)
        kept.update(phrase for phrase in phrases(words) if phrase in frequent)
        spelled.update(word.strip().lower() for word in words if word.strip().isalpha())

    style = defaultdict(list, lexicon.house_style)
    for (old, new), count in made.items():
        if times[old.lower(), new.lower()] >= _FEWEST and count > kept[old]:
            for variant in _cases(old, new):
                if variant[1] not in style[variant[0]]:
                    style[variant[0]].append(variant[1])
    lexicon.house_style = dict(style)
    corrected = {old.strip().lower() for old, _ in made}
    for word, count in spelled.items():
        if count >= _JARGON and word not in lexicon and word not in corrected:
            lexicon.counts[word] = count


def phrases(words: Words) -> Iterator[str]:
    for start in range(len(words)):
        for end in range(start + 1, min(start + LONGEST_RUN, len(words)) + 1):
            yield "".join(words[start:end])


def breaks_house_style(sentence: str, lexicon: Lexicon) -> bool:
    style = lexicon.house_style
    return bool(style) and any(phrase in style for phrase in phrases(sentence_words(sentence)))


def _cases(old: str, new: str) -> Iterable[tuple[str, str]]:
    """The substitution as seen, and as it would open a sentence."""
    yield old, new
    if old.islower() and old[0] == new[:1] == " " and old.lower() != new.lower():
        yield old[:2].upper() + old[2:], new[:2].upper() + new[2:]
