"""Tells what kind of log each source is, and picks its reader."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from psg_lsp.errors import PsgError
from trainer.files import OPENERS
from trainer.logs import drafts, git, mediawiki, tables, word
from trainer.logs.revision import Filters, Revision

_TABLES = {
    ".csv": tables.read_csv,
    ".tsv": tables.read_csv,
    ".jsonl": tables.read_json_lines,
    ".ndjson": tables.read_json_lines,
    ".m2": tables.read_m2,
}


def revisions(sources: Sequence[Path], filters: Filters) -> Iterator[Revision]:
    for source in sources:
        if not source.exists():
            raise PsgError(f"{source}: No such file or directory")
    if _are_draft_and_final(sources):
        _refuse_history_filters(sources[0], filters)
        yield from drafts.read(sources[0], sources[1], filters)
        return
    for source in sources:
        yield from _read(source, filters)


def _read(source: Path, filters: Filters) -> Iterator[Revision]:
    if source.is_dir():
        files = {} if git.is_repository(source) else drafts.documents(source)
        tracked = {name: path for name, path in files.items() if drafts.is_word(path)}
        for name, path in tracked.items():
            if filters.takes_path(path.relative_to(source).as_posix()):
                yield from (
                    revision._replace(document=name) for revision in word.read(path, filters)
                )
        if not tracked or any(git.is_repository(folder) for folder in source.resolve().parents):
            yield from git.read(source, filters)
    elif drafts.is_word(source):
        yield from word.read(source, filters)
    elif _suffix(source) == ".xml":
        yield from mediawiki.read(source, filters)
    elif reader := _TABLES.get(_suffix(source)):
        _refuse_history_filters(source, filters)
        yield from (
            revision for revision in reader(source) if filters.takes_path(revision.document)
        )
    else:
        raise PsgError(
            f"{source}: not a revision log. Give a git repository, a .docx, .xml, .csv, .tsv, "
            ".jsonl or .m2 file, or just two files or folders: the drafts, then the finals."
        )


def _suffix(path: Path) -> str:
    """Wikipedia names the parts of a dump like history1.xml-p1p857.bz2."""
    plain = path.with_suffix("") if path.suffix.lower() in OPENERS else path
    return plain.suffix.lower().partition("-")[0]


def _are_draft_and_final(sources: Sequence[Path]) -> bool:
    if len(sources) != 2:
        return False
    if all(source.is_dir() for source in sources):
        if any(map(git.is_repository, sources)):
            return False
        return bool(drafts.documents(sources[0]).keys() & drafts.documents(sources[1]).keys())
    if all(map(drafts.is_word, sources)):
        return not any(True for source in sources for _ in word.read(source, Filters()))
    return all(s.is_file() and _suffix(s) not in (*_TABLES, ".xml", ".docx") for s in sources)


def _refuse_history_filters(source: Path, filters: Filters) -> None:
    if filters.need_history:
        raise PsgError(f"{source} records no dates, authors or messages to filter by")
