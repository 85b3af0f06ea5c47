"""Puts English mistakes into correct sentences, in the mix of a hasty writer or of a learner."""

from collections.abc import Callable
from random import Random

from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.words import Words, sentence_words
from psg_lsp.text import Edit, apply_edits
from trainer.synthetic.grammar import Grammar
from trainer.synthetic.logged import LoggedMistakes
from trainer.synthetic.neighbours import Neighbours
from trainer.synthetic.punctuation import Punctuation
from trainer.synthetic.spelling import Spelling

_TRIES = 9  # Words tried for a kind. More would make rare words suspect for their rarity alone.
# A mistake that jars is easy to find, and so teaches little. Only this share of them is made.
_JARRING = 0.3

Mistake = Callable[[Words, int, str], Edit | None]


class Mistakes:
    def __init__(
        self, lexicon: Lexicon, logged: LoggedMistakes, neighbours: Neighbours, random: Random
    ) -> None:
        self.random, self._neighbours = random, neighbours
        spelling, grammar = Spelling(lexicon, logged, random), Grammar(lexicon, logged, random)
        marks = Punctuation(lexicon, logged, random)
        # The weight of each kind for a hasty native writer, and for a learner.
        self._weights: dict[Mistake, tuple[float, float]] = {
            spelling.typo: (11, 4),
            spelling.logged_misspelling: (5, 3),
            spelling.real_word_slip: (5, 2),
            spelling.confused_word: (7, 6),
            spelling.logged_phrase: (10, 8),
            spelling.doubled_word: (2, 0.3),
            spelling.joined_words: (2.5, 1),
            spelling.split_word: (4, 3),
            spelling.dropped_hyphens: (70, 30),  # High weights: few sentences lend themselves.
            grammar.dropped_article: (7, 21),
            grammar.needless_article: (1.5, 19),
            grammar.wrong_article: (3, 5),
            grammar.wrong_preposition: (3, 11),
            grammar.dropped_preposition: (3, 4),
            grammar.needless_preposition: (1.5, 4),
            grammar.wrong_number: (4, 16),
            grammar.counted_mass: (1, 12),
            grammar.wrong_agreement: (6, 11),
            grammar.wrong_verb_form: (5, 12),
            grammar.wrong_participle: (25, 25),
            grammar.needless_auxiliary: (0.5, 3),
            grammar.wrong_derivation: (2, 5),
            grammar.regular_inflection: (0.5, 1.5),
            grammar.dropped_word: (4, 6),
            grammar.stray_word: (3, 2),
            grammar.swapped_words: (1.5, 2),
            marks.dropped_comma: (16, 12),
            marks.needless_comma: (3, 2),
            marks.bad_punctuation: (2.5, 1.5),
            marks.wrong_case: (7, 3.5),
            marks.wrong_apostrophe: (9, 6),
        }

    def corrupt(self, sentence: str) -> str:
        """`sentence` with one mistake or more. A learner makes more than a native writer."""
        words, random = sentence_words(sentence), self.random
        # Learners mostly write of things in general, with few names or figures.
        learner = random.random() < (0.65 if _is_general(words) else 0.33)
        wanted = 1 + int(random.expovariate(1) * len(words) * (0.1 if learner else 0.035))
        weights = [weight[learner] for weight in self._weights.values()]
        edits: list[Edit] = []
        taken: set[int] = set()
        for kind in random.choices(list(self._weights), weights, k=5 * min(wanted, 7)):
            for at in random.sample(range(len(words)), min(_TRIES, len(words))):
                edit = kind(words, at, words[at].strip().lower())
                if not edit or (self._neighbours.jar(words, edit) and random.random() > _JARRING):
                    continue
                if taken.isdisjoint(span := range(edit.start, max(edit.end, at + 1))):
                    edits.append(edit)
                    taken.update(span)
                    break
            if len(edits) >= min(wanted, 7):
                break
        return apply_edits(words, edits).strip()


def _is_general(words: Words) -> bool:
    return all(word.islower() or word in (",", ".", "-", " I") for word in words[1:])
