"""Takes the paths of a command through the engine, many files to a batch."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Never

from tqdm import tqdm

from psg_lsp.commands.since import earlier_text
from psg_lsp.commands.walk import walk
from psg_lsp.errors import PsgError
from psg_lsp.files import LARGEST_FILE, decode, read_text
from psg_lsp.project import Config, Table, configure
from psg_lsp.proofread.engine import Engine, Findings, Mode
from psg_lsp.proofread.suggestions import Suggestion
from psg_lsp.prose.formats import MESSAGES, PLAIN, Prose, extract, find_format, format_named

STDIN = Path("-")
_GROUP = 3000  # Sentences read before any is checked.


class Result(NamedTuple):
    path: Path
    source: str
    suggestions: list[Suggestion]
    severity: str


class _Job(NamedTuple):
    path: Path
    config: Config
    prose: Prose
    texts: list[str]


class Run:
    """Iterating gives each document's result. A document that cannot be read is reported."""

    def __init__(
        self,
        paths: Sequence[str],
        flags: Table,
        language: str | None,
        since: str | None = None,
        *,
        normalize: bool = False,
    ) -> None:
        self._paths, self._flags, self._since, self._normalize = paths, flags, since, normalize
        self._format = format_named(language, "--language") if language else None
        self.failed = False

    def fail(self, message: str) -> None:
        self.failed = True
        _warn(message)

    def __iter__(self) -> Iterator[Result]:
        found: dict[Path, Path] = {}
        for path in map(Path, self._paths):
            for file in walk(path, self.fail) if path != STDIN and path.is_dir() else [path]:
                found.setdefault(file.resolve(), file)
        layout = "{percentage:3.0f}%|{bar}| {n:.0f}/{total} files [{elapsed}<{remaining}]"
        with tqdm(total=len(found), bar_format=layout, disable=None, delay=1, leave=False) as bar:
            jobs: list[_Job] = []
            size = 0
            for at, path in enumerate(found.values(), 1):
                if job := self._read(path):
                    jobs.append(job)
                    size += len(job.texts) + len(job.prose.source) // 1000
                if size >= _GROUP or at == len(found):
                    results = _check(jobs, bar, at - bar.n)
                    bar.clear()
                    yield from results
                    jobs, size = [], 0

    def _read(self, path: Path) -> _Job | None:
        form = self._format or find_format(path.name) or (None if path.suffix else PLAIN)
        config = configure(path, form, {}, self._flags)
        if self._normalize:
            config, form = config.normalizing(), MESSAGES if form is PLAIN else form
        if config.excluded and path != STDIN:
            return None
        try:
            if path == STDIN:
                source = decode(sys.stdin.buffer.read(LARGEST_FILE + 1), "stdin")
            else:
                source = read_text(path)
        except PsgError as error:
            self.fail(str(error))
            return None
        earlier = earlier_text(path, self._since) if self._since and path != STDIN else ""
        try:
            if form is None:
                raise PsgError("unknown format. Name one with --language, such as plaintext.")
            prose = extract(source, form)
            old = set(extract(earlier, form).texts) if earlier else set()
        except PsgError as error:
            self.fail(f"{path}: {error}")
            return None
        return _Job(path, config, prose, [text for text in prose.texts if text not in old])


def _check(jobs: list[_Job], bar: "tqdm[Never]", files: float) -> list[Result]:
    """Check the jobs, and move `bar` on by that many files."""
    groups: dict[tuple[Engine, Mode], list[_Job]] = defaultdict(list)
    for job in jobs:
        groups[job.config.engine(), job.config.mode].append(job)
    total = sum(len(job.texts) for job in jobs)
    results = {}
    for (engine, mode), group in groups.items():
        findings: Findings = {}
        for chunk in engine.chunks([text for job in group for text in job.texts], 60):
            findings |= engine.check(chunk, mode, _warn)
            bar.update(files * len(chunk) / total)
        for path, config, prose, texts in group:
            suggestions = config.suggestions(prose, {text: findings[text] for text in texts})
            results[path] = Result(path, prose.source, suggestions, config.settings.severity)
    return [results[job.path] for job in jobs]


def _warn(message: str) -> None:
    tqdm.write(f"psg-lsp: {message}", sys.stderr)
