"""What the server tells the editor: diagnostics, progress, status and messages."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from uuid import uuid4

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from psg_lsp.server.actions import diagnostic
from psg_lsp.server.document import Document


class Client:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._said: set[str] = set()

    @property
    def takes_versions(self) -> bool:
        workspace = self._server.client_capabilities.workspace
        return bool(
            workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes
        )

    def publish(self, document: Document) -> None:
        shown = [
            diagnostic(document, s) for s in document.suggestions if not document.is_premature(s)
        ]
        self._server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(document.uri, shown, document.version)
        )

    def say(self, message: str, kind: types.MessageType = types.MessageType.Error) -> None:
        self._server.window_show_message(types.ShowMessageParams(kind, f"psg: {message}"))

    def say_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self.say(message)

    def status(self, **fields: object) -> None:
        experimental = self._server.client_capabilities.experimental
        if isinstance(experimental, dict) and experimental.get("psgStatus"):
            self._server.protocol.notify("psg/status", fields)

    @asynccontextmanager
    async def progress(self, title: str) -> AsyncIterator[Callable[[int], None]]:
        """Gives a function to call with the percentage done. Work never waits for the editor."""
        window = self._server.client_capabilities.window
        if not (window and window.work_done_progress):
            yield lambda percentage: None
            return
        token, begun = str(uuid4()), False

        def send(value: object) -> None:
            self._server.progress(types.ProgressParams(token, value))

        def begin(reply: "asyncio.Future[None]") -> None:
            nonlocal begun
            if begun := not reply.cancelled() and not reply.exception():
                send(types.WorkDoneProgressBegin(title=title, percentage=0))

        def report(percentage: int) -> None:
            if begun:
                send(types.WorkDoneProgressReport(percentage=percentage))

        created = self._server.protocol.send_request_async(
            types.WINDOW_WORK_DONE_PROGRESS_CREATE, types.WorkDoneProgressCreateParams(token)
        )
        created.add_done_callback(begin)
        try:
            yield report
        finally:
            created.remove_done_callback(begin)
            created.cancel()
            if begun:
                send(types.WorkDoneProgressEnd())
