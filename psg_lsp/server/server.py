"""The language server's handlers."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import FeatureRequestError
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from psg_lsp import __version__
from psg_lsp.errors import PsgError
from psg_lsp.lines import Lines
from psg_lsp.project import DICTIONARY, IGNORED, Config, Table
from psg_lsp.proofread.kinds import Kind
from psg_lsp.proofread.suggestions import best_edits
from psg_lsp.prose.formats import find_format
from psg_lsp.server import actions
from psg_lsp.server.checker import Checker
from psg_lsp.server.client import Client
from psg_lsp.server.document import Document
from psg_lsp.settings import checked

_QUICK_FIX, _REWRITE = types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite


class Server(LanguageServer):
    def __init__(self, flags: Table) -> None:
        super().__init__("psg", __version__)
        self.client = Client(self)
        self.checker = Checker(self.client, flags)
        self.was_shut_down = False
        # pygls's own copy of a document ends lines at U+2028 and form feeds, so psg keeps its own.
        self.protocol.fm.builtin_features.update(
            {
                types.TEXT_DOCUMENT_DID_OPEN: self._open,
                types.TEXT_DOCUMENT_DID_CHANGE: self._change,
                types.TEXT_DOCUMENT_DID_CLOSE: lambda p: self.checker.close(p.text_document.uri),
            }
        )
        offered = types.CodeActionOptions([_QUICK_FIX, _REWRITE])
        self.feature(types.TEXT_DOCUMENT_CODE_ACTION, offered)(_code_actions)
        self.feature(types.INITIALIZE)(lambda p: self._take_settings(p.initialization_options))
        self.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(
            lambda p: self._take_settings(p.settings)
        )
        self.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(lambda _: self.checker.refresh())
        self.feature(types.TEXT_DOCUMENT_DID_SAVE)(lambda _: self.checker.refresh())
        self.feature(types.SHUTDOWN)(lambda *_: self._shut_down())
        self.command(actions.IGNORE)(_ignore)
        self.command(actions.ADD_WORD)(_add_word)
        self.command(actions.DISABLE)(_disable)
        self.command(actions.FIX)(_fix)
        self.command(actions.NORMALIZE)(_normalize)

    def report_server_error(self, error: Exception, source: Any) -> None:
        # Editors log these, and the error's own text may quote the document.
        if source is not FeatureRequestError:
            self.client.say_once(f"a message could not be handled ({type(error).__name__})")

    def _open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        name = to_fs_path(item.uri) or ""
        # An unsaved document is "untitled:", or in Neovim "file://". It belongs to the workspace.
        folder = self.workspace.root_path
        path = Path(name) if Path(name).name else Path(folder, "untitled") if folder else None
        encoding = types.PositionEncodingKind(self.workspace.position_encoding).value
        form = find_format(name, item.language_id)
        if item.uri in self.checker.documents:
            self.checker.close(item.uri)
        document = Document(item.uri, path, form, item.version, Lines(item.text, encoding))
        document.settled.set()
        self.checker.documents[item.uri] = document
        self.checker.check(document)

    def _change(self, params: types.DidChangeTextDocumentParams) -> None:
        if document := self.checker.documents.get(params.text_document.uri):
            if document.suggestions:
                document.settled.clear()
            document.change(params.text_document.version, params.content_changes)
            self.checker.check(document)

    def _take_settings(self, settings: object) -> None:
        """Editors send their settings bare, or under "psg"; unset ones as null, or as []."""
        table = settings.get("psg", settings) if isinstance(settings, dict) else None
        if table:
            try:
                self.checker.editor_settings = checked(table, "editor settings")
            except PsgError as error:
                self.client.say(str(error))
        self.checker.refresh()

    def _shut_down(self) -> None:
        self.was_shut_down = True
        for document in self.checker.documents.values():
            if document.task:
                document.task.cancel()
        self.checker.documents.clear()

    async def store(self, uri: str, write: Callable[[Config], None]) -> None:
        document = self.checker.documents.get(uri)
        if document is None or not isinstance(document.config, Config):
            return
        try:
            await asyncio.to_thread(write, document.config)
        except PsgError as error:
            self.client.say(str(error))
        self.checker.refresh()


async def _code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    document = ls.checker.documents.get(params.text_document.uri)
    # Fix-on-save asks for "source.fixAll", and must never rewrite prose.
    only = params.context.only or (_QUICK_FIX, _REWRITE)
    if document is None:
        return []
    version = document.version
    await document.settled.wait()
    if document.version != version:
        return []
    found = []
    if _QUICK_FIX in only:
        found += actions.code_actions(document, params, ls.client.takes_versions)
    if _REWRITE in only or types.CodeActionKind.Refactor in only:
        found += actions.rewrite_actions(document, params.range)
    return found


async def _fix(ls: Server, uri: str, *selection: Any) -> None:
    """Make the best fix of every suggestion in the document, or in a range of it."""
    document = ls.checker.documents.get(uri)
    if document is None or document.task is None:
        return
    version = document.version
    await asyncio.wait([document.task])
    if document.version != version:
        return
    chosen = document.suggestions
    if selection:
        ends = (types.Position(**selection[0][end]) for end in ("start", "end"))
        chosen = actions.within(document, types.Range(*ends))
    if not chosen:
        ls.client.say("nothing to fix", types.MessageType.Info)
        return
    edit = actions.workspace_edit(document, best_edits(chosen), ls.client.takes_versions)
    await ls.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, "Proofread"))


async def _normalize(ls: Server, uri: str, version: int, start: int, end: int) -> None:
    document = ls.checker.documents.get(uri)
    if document is None or document.version != version:
        return
    try:
        edits = await ls.checker.normalize(document, start, end)
    except PsgError as error:
        ls.client.say(str(error))
        return
    if not edits:
        ls.client.say("nothing to rewrite", types.MessageType.Info)
    elif document.version == version and ls.checker.documents.get(uri) is document:
        edit = actions.workspace_edit(document, edits, ls.client.takes_versions)
        await ls.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, "Rewrite"))


async def _ignore(ls: Server, uri: str, key: str, note: str) -> None:
    from psg_lsp.choices import add_line

    await ls.store(uri, lambda config: add_line(config.root, IGNORED, f"{key} # {note}"))


async def _add_word(ls: Server, uri: str, word: str, scope: str) -> None:
    from psg_lsp.choices import add_line

    await ls.store(
        uri, lambda c: add_line(c.root if scope == "project" else None, DICTIONARY, word)
    )


async def _disable(ls: Server, uri: str, kind: str) -> None:
    from psg_lsp.choices import disable_kind

    await ls.store(uri, lambda config: disable_kind(config, Kind(kind).value))


def serve(flags: Table) -> int:
    logging.disable()  # pygls logs whole messages, and so the writer's prose.
    server = Server(flags)
    with suppress(BrokenPipeError):
        server.start_io()
    server.checker.stop()
    return 0 if server.was_shut_down else 1
