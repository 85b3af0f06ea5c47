"""Drafts and their finals: two files, or two folders whose files pair up by name."""

from collections.abc import Iterator
from pathlib import Path

from psg_lsp.errors import PsgError
from psg_lsp.files import read_text
from psg_lsp.prose.formats import PLAIN, find_format, holds_prose
from trainer.logs import word
from trainer.logs.revision import Filters, Revision


def is_word(path: Path) -> bool:
    return path.suffix.lower() == ".docx" and not path.name.startswith("~$")  # Word's lock files.


def documents(folder: Path) -> dict[str, Path]:
    """By their path within the folder, in lower case."""
    return {
        path.relative_to(folder).as_posix().lower(): path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and (is_word(path) or holds_prose(path.name))
    }


def read(draft: Path, final: Path, filters: Filters) -> Iterator[Revision]:
    if draft.is_file():
        yield _revision(draft, final, final.name)
        return
    drafts, finals = documents(draft), documents(final)
    for name in sorted(drafts.keys() & finals.keys()):
        if filters.takes_path(finals[name].relative_to(final).as_posix()):
            yield _revision(drafts[name], finals[name], name)


def _revision(draft: Path, final: Path, name: str) -> Revision:
    forms = {find_format(path.name) or PLAIN for path in (draft, final)}
    if len(forms) > 1:
        raise PsgError(f"{draft} and {final} are in different formats")
    before = word.texts(draft, Filters())[0] if is_word(draft) else read_text(draft)
    after = word.texts(final, Filters())[1] if is_word(final) else read_text(final)
    return Revision(before, after, name, format=forms.pop())
