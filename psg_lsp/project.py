"""Finds the configuration in force for a document: settings, dictionaries and the ignore list.

A file is read again only when it has changed, so asking is cheap and the answer is never stale.
"""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec
from platformdirs import user_config_path

from psg_lsp.errors import PsgError
from psg_lsp.files import read_text, stamp
from psg_lsp.model.folder import MANIFEST
from psg_lsp.proofread.engine import Engine, Findings, Mode, open_engine
from psg_lsp.proofread.ignores import Ignores, dictionary_word
from psg_lsp.proofread.kinds import Kind
from psg_lsp.proofread.suggestions import Suggestion, suggest
from psg_lsp.prose.formats import Format, Prose, format_named
from psg_lsp.settings import Settings, checked

CONFIG, DICTIONARY, IGNORED = "psg.toml", "dictionary.txt", "ignored.txt"
Table = Mapping[str, Any]


@dataclass(frozen=True)
class Config:
    settings: Settings
    root: Path | None  # The project's folder. An unsaved document may have none.
    file: Path | None
    ignores: Ignores
    excluded: bool
    model_from_project: bool
    model_stamp: tuple[int, int] | None  # Changes when the model is trained anew.
    normalize: bool = False

    @property
    def mode(self) -> Mode:
        return Mode(self.settings.sensitivity, self.settings.dialect, self.normalize)

    def normalizing(self) -> "Config":
        """For a rewriting that the writer asks for. Only their dictionary words are spared."""
        return replace(
            self, normalize=True, excluded=False, ignores=Ignores(words=self.ignores.words)
        )

    def engine(self) -> Engine:
        # A project may be a stranger's, so its settings start no download.
        download = not self.model_from_project
        return open_engine(self.settings.model, self.settings.device, download=download)

    def suggestions(self, prose: Prose, findings: Findings) -> list[Suggestion]:
        return [
            suggestion
            for suggestion in suggest(prose, findings)
            if self.ignores.allows(suggestion)
            and (dictionary_word(suggestion) or "").lower() not in prose.identifiers
        ]


def user_folder() -> Path:
    return user_config_path("psg", appauthor=False)


def lists_folder(root: Path | None) -> Path:
    return root / ".psg" if root else user_folder()


def configure(path: Path | None, form: Format | None, editor: Table, flags: Table) -> Config:
    """The editor's settings, under the project's, under the command line's."""
    path = path and Path(os.path.abspath(path))
    root, file, tables = _find_project(path) if path else (None, None, [])
    relative = path.relative_to(root).as_posix() if path and root else ""
    settings = Settings().updated(editor)
    from_project = False
    for table in tables:
        paths, languages = table.get("paths"), table.get("languages")
        if (paths and not matches(paths, relative)) or (languages and form not in languages):
            continue
        settings = settings.updated(
            {k: v for k, v in table.items() if k not in ("paths", "languages")}
        )
        from_project |= "model" in table
    settings = settings.updated(flags)

    folders = {user_folder(), lists_folder(root)}
    words = frozenset(word.lower() for word in settings.words).union(
        *(_entries(folder / DICTIONARY, stamp(folder / DICTIONARY)) for folder in folders)
    )
    keys = frozenset[str]().union(*(_entries(f / IGNORED, stamp(f / IGNORED)) for f in folders))
    return Config(
        settings,
        root,
        file,
        Ignores(frozenset(map(Kind, settings.disable)), words, keys),
        matches(settings.exclude, relative),
        from_project and "model" not in flags,
        stamp(Path(settings.model, MANIFEST)) if settings.model else None,
    )


def matches(patterns: tuple[str, ...], relative: str) -> bool:
    return bool(patterns) and _spec(patterns).match_file(relative)


@lru_cache(maxsize=256)
def _spec(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(patterns)
    except ValueError as error:
        raise PsgError(f"bad path pattern: {error}") from None


def _find_project(path: Path) -> tuple[Path, Path | None, list[Table]]:
    """The nearest folder with settings; else the repository; else the document's own folder."""
    root = None
    for folder in path.parents:
        for file in (folder / CONFIG, folder / "pyproject.toml"):
            if (version := stamp(file)) and (tables := _tables(file, version)):
                return folder, file, tables
        if root is None and any(os.path.exists(folder / mark) for mark in (".git", ".psg")):
            root = folder
    return root or path.parent, None, []


@lru_cache(maxsize=256)
def _tables(file: Path, _version: object) -> list[Table]:
    """The file's main table, then its overrides. None, for a pyproject.toml without [tool.psg]."""
    text = read_text(file).removeprefix("\ufeff")
    if file.name != CONFIG and "psg" not in text:
        return []
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise PsgError(f"{file}: {error}") from None
    tools = document.get("tool")
    own = document if file.name == CONFIG else None
    main = tools.get("psg", own) if isinstance(tools, dict) else own
    if main is None:
        return []
    overrides = main.pop("override", []) if isinstance(main, dict) else []
    if not isinstance(overrides, list):
        raise PsgError(f'{file}: write "override" as [[override]]')
    tables = [checked(main, str(file))]
    tables += [checked(table, f"{file}, override", ("paths", "languages")) for table in overrides]
    for table in tables:
        if "languages" in table:
            table["languages"] = [format_named(name, str(file)) for name in table["languages"]]
        if (model := table.get("model", "bundled")) != "bundled":
            local = file.parent / Path(model).expanduser()
            is_hub_name = model.count("/") == 1 and not local.parent.exists()
            table["model"] = model if is_hub_name else str(local)
    return list(tables)


@lru_cache(maxsize=256)
def _entries(file: Path, version: object) -> frozenset[str]:
    """The first word of each line, in lower case. "#" opens a comment."""
    text = read_text(file).removeprefix("\ufeff").replace("\u2019", "'") if version else ""
    rows = (line.partition("#")[0].split() for line in text.lower().splitlines())
    return frozenset(row[0] for row in rows if row)
