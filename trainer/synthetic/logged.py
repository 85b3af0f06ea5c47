"""The mistakes that real logs record, ready to be made again in other sentences."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from psg_lsp.model.diff import diff_words
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.words import Words, sentence_words, split_words
from psg_lsp.proofread.change import Change
from psg_lsp.proofread.kinds import Kind, classify
from trainer.files import Pair, read_prose


class LoggedMistakes:
    """A mistake appears in its list once for each time that it was logged."""

    def __init__(self) -> None:
        self.misspellings: dict[str, list[str]] = defaultdict(list)
        self.phrases: dict[Words, list[str]] = defaultdict(list)

    def add_pairs(self, pairs: Iterable[Pair], lexicon: Lexicon) -> None:
        for pair in pairs:
            words = sentence_words(pair.source)
            for edit in diff_words(words, sentence_words(pair.target)):
                change, right = Change(words, edit), split_words(edit.text)
                if classify(change, lexicon) is Kind.SPELLING:
                    self.misspellings[change.new[0]].append(change.old[0])
                    continue
                # A mistake among real words is one only beside the word that it was made beside.
                for word in words[max(edit.start - 1, 0) : edit.start]:
                    self.phrases[word, *right].append(word + change.old_text)
                for word in words[edit.end : edit.end + 1]:
                    self.phrases[*right, word].append(change.old_text + word)

    def add_table(self, path: Path) -> None:
        """Read a tab-separated table with the columns Misspelling and Correction."""
        for row in csv.DictReader(read_prose(path), delimiter="\t", quoting=csv.QUOTE_NONE):
            self.misspellings[row["Correction"].lower()].append(row["Misspelling"].lower())
