"""What a model has to say about a sentence."""

from dataclasses import dataclass, replace

from psg_lsp.model.diff import tag_of
from psg_lsp.proofread.kinds import PLAIN, Kind
from psg_lsp.text import Edit


@dataclass(frozen=True)
class Finding:
    """Something wrong in a sentence. Its edits count the words of `sentence_words`."""

    edit: Edit
    kind: Kind
    score: float
    alternatives: tuple[Edit, ...] = ()
    has_fix: bool = True  # If not, `edit` only says where, and puts back what it takes.

    @classmethod
    def plain(cls, edit: Edit, score: float) -> "Finding":
        """Of no known kind."""
        return cls(edit, PLAIN[tag_of(edit)], score)

    def moved(self, by: int) -> "Finding":
        others = tuple(edit.moved(by) for edit in self.alternatives)
        return replace(self, edit=self.edit.moved(by), alternatives=others)
