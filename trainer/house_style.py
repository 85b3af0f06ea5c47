"""Finds a team's own vocabulary, and the substitutions that it makes again and again."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from psg_lsp.model.diff import diff_words
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.words import Words, sentence_words
from psg_lsp.proofread.candidates import LONGEST_RUN, phrases
from psg_lsp.proofread.change import Change
from psg_lsp.proofread.guards import optional_comma
from psg_lsp.text import PLACEHOLDER
from trainer.files import Pair

_FEWEST = 5  # Times that a substitution must be made.
_FEWEST_COMMAS = 10  # Times that an optional comma must be added, or dropped, in one kind of place.
_JARGON = 3  # Times that an unknown word must be left standing.


def learn_house_style(lexicon: Lexicon, pairs: Sequence[Pair]) -> None:
    """Add what the pairs show to `lexicon`."""
    changes = [
        Change(words, edit)
        for pair in pairs
        for words in [sentence_words(pair.source)]
        for edit in diff_words(words, sentence_words(pair.target))
    ]
    targets = [sentence_words(pair.target) for pair in pairs]
    for old, new in _substitutions(changes, targets):
        if new not in (known := lexicon.house_style.setdefault(old, [])):
            known.append(new)

    commas = Counter(filter(None, map(optional_comma, changes)))
    places = Counter(habit.partition(" ")[2] for habit in commas.elements())
    habits = (
        h for h, n in commas.items() if n >= max(_FEWEST_COMMAS, 0.75 * places[h.partition(" ")[2]])
    )
    lexicon.comma_habits = sorted({*lexicon.comma_habits, *habits})

    corrected = {change.old_text.strip().lower() for change in changes}
    spelled = Counter(word.strip().lower() for words in targets for word in words)
    for word, count in spelled.items():
        if count >= _JARGON and word.isalpha() and word not in lexicon and word not in corrected:
            lexicon.counts[word] = count


def _substitutions(changes: list[Change], targets: list[Words]) -> Iterator[tuple[str, str]]:
    """Those that are made often, and more often than they are passed over."""
    made = Counter(
        (change.old_text, change.edit.text)
        for change in changes
        if 0 < len(change.old) <= LONGEST_RUN
        and PLACEHOLDER not in change.old_text + change.edit.text
    )
    times = Counter((old.lower(), new.lower()) for old, new in made.elements())
    frequent = {
        edit: n for edit, n in made.items() if times[edit[0].lower(), edit[1].lower()] >= _FEWEST
    }
    olds = {old for old, _ in frequent}
    kept = Counter(phrase for words in targets for phrase in phrases(words) if phrase in olds)
    for (old, new), count in frequent.items():
        if count > kept[old]:
            yield from _cases(old, new)


def _cases(old: str, new: str) -> Iterable[tuple[str, str]]:
    """The substitution as seen, and as it would open a sentence."""
    yield old, new
    if old.islower() and old[0] == new[:1] == " " and old.lower() != new.lower():
        yield old[:2].upper() + old[2:], new[:2].upper() + new[2:]
