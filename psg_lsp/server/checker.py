"""Keeps each open document's diagnostics up to date, off the message loop.

A document has one task, which an edit cancels. So only the newest version ever waits for the
model, and a task that is still running may publish: its text is the current one.
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from psg_lsp.errors import PsgError
from psg_lsp.project import Config, Table, configure
from psg_lsp.proofread.engine import Engine, Findings
from psg_lsp.proofread.suggestions import best_edits
from psg_lsp.prose.formats import MESSAGES, PLAIN, Prose, extract
from psg_lsp.server.client import Client
from psg_lsp.server.document import Document
from psg_lsp.text import Edit

PAUSE = 1.2  # Seconds without a keystroke, after which nothing is held back.
_FIRST = 6  # Sentences nearest the last edit, checked before all others.
_BATCHES = 10  # In one job of the model. An edit waits for at most one job.
_PUBLISH_EVERY = 0.4  # Seconds.
_WATCH_EVERY = 2  # Seconds between looks at the configuration. Neovim watches no files on Linux.

T = TypeVar("T")


class Checker:
    def __init__(self, client: Client, flags: Table) -> None:
        self.documents: dict[str, Document] = {}
        self.editor_settings: Table = {}
        self._client, self._flags = client, flags
        # pygls's own pool reads stdin, so these must be apart from it, and from each other.
        self._model_thread = ThreadPoolExecutor(1, "model")
        self._parser_thread = ThreadPoolExecutor(1, "parser")
        self._engines: dict[Document, Engine] = {}
        self._busy = 0
        self._watch: asyncio.TimerHandle | None = None

    def check(self, document: Document) -> None:
        if document.task:
            document.task.cancel()
        config = self._configure(document)
        if config != document.config:
            document.config = config
            self._engines.pop(document, None)
        document.task = asyncio.ensure_future(self._run(document))
        if self._watch is None:
            self._watch = asyncio.get_running_loop().call_later(_WATCH_EVERY, self.refresh)

    def close(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            if document.task:
                document.task.cancel()
            self._engines.pop(document, None)
            document.suggestions = []
            document.settled.set()
            self._client.publish(document)

    def refresh(self) -> None:
        """Check again each document whose settings, dictionaries or model have changed."""
        if self._watch:
            self._watch.cancel()
        later = asyncio.get_running_loop().call_later
        self._watch = later(_WATCH_EVERY, self.refresh) if self.documents else None
        for document in self.documents.values():
            if self._configure(document) != document.config:
                document.suggestions = []
                document.settled.clear()
                self.check(document)

    async def normalize(self, document: Document, start: int, end: int) -> list[Edit]:
        """The edits that make a stretch of the document standard English."""
        if not isinstance(document.config, Config):
            raise PsgError(document.config)
        config = document.config.normalizing()
        form = MESSAGES if document.format in (None, PLAIN) else document.format
        prose = await _on(self._parser_thread, extract, document.lines.text, form)
        texts = [s.text for s in prose.sentences if s.span[0] < end and start < s.span[1]]
        engine = await _on(self._model_thread, config.engine)
        findings: Findings = {}
        for chunk in engine.chunks(texts, _BATCHES):
            await self._extend(findings, engine, config, chunk)
        found = config.suggestions(prose, findings)
        return best_edits(
            s for s in found if all(start <= e.start and e.end <= end for e in s.fixes[0].edits)
        )

    def stop(self) -> None:
        for thread in (self._model_thread, self._parser_thread):
            thread.shutdown(wait=False, cancel_futures=True)

    def _configure(self, document: Document) -> Config | str:
        try:
            return configure(document.path, document.format, self.editor_settings, self._flags)
        except PsgError as error:
            return str(error)

    async def _run(self, document: Document) -> None:
        began = time.monotonic()
        self._busy += 1
        try:
            await self._find_suggestions(document)
        except PsgError as error:
            self._client.say_once(str(error))
        except Exception as error:
            # The error's own text may quote the document.
            self._client.say_once(f"internal error ({type(error).__name__}) in {document.uri}")
        finally:
            self._busy -= 1
            if not self._busy:
                self._client.status(checking=False)
        document.settled.set()
        self._client.publish(document)
        if any(map(document.is_premature, document.suggestions)):
            await asyncio.sleep(began + PAUSE - time.monotonic())
            document.typing = False
            self._client.publish(document)

    async def _find_suggestions(self, document: Document) -> None:
        config = document.config
        if not isinstance(config, Config):
            raise PsgError(config)
        if config.excluded or document.format is None:
            return
        try:
            prose = await _on(self._parser_thread, extract, document.lines.text, document.format)
        except PsgError as error:
            raise PsgError(f"{document.path or document.uri}: {error}") from None
        if document not in self._engines:
            self._engines[document] = await _on(self._model_thread, config.engine)
        engine = self._engines[document]
        model = engine.model
        self._client.status(checking=True, device=model.backend.device, model=str(model.folder))

        findings = engine.cached(prose.texts, config.mode)
        waiting = [sentence for sentence in prose.sentences if sentence.text not in findings]
        waiting.sort(key=lambda sentence: abs(sentence.span[1] - document.cursor))
        texts = [sentence.text for sentence in waiting]
        await self._extend(findings, engine, config, texts[:_FIRST])
        if rest := texts[_FIRST:]:
            await self._check_rest(document, prose, findings, rest)
        document.suggestions = await _on(self._parser_thread, config.suggestions, prose, findings)

    async def _check_rest(
        self, document: Document, prose: Prose, findings: Findings, texts: list[str]
    ) -> None:
        config, engine = document.config, self._engines[document]
        assert isinstance(config, Config)
        done, due = 0, 0.0
        async with self._client.progress("Proofreading") as report:
            for chunk in engine.chunks(texts, _BATCHES):
                if (now := time.monotonic()) >= due:
                    found = await _on(
                        self._parser_thread, config.suggestions, prose, dict(findings)
                    )
                    document.suggestions = found
                    document.settled.set()
                    if found:  # An empty list would say that the document is clean.
                        self._client.publish(document)
                        # Publishing takes longer as the list grows, and must not take over.
                        due = now + max(_PUBLISH_EVERY, 20 * (time.monotonic() - now))
                await self._extend(findings, engine, config, chunk)
                done += len(chunk)
                report(100 * done // len(texts))

    async def _extend(
        self, findings: Findings, engine: Engine, config: Config, texts: list[str]
    ) -> None:
        loop = asyncio.get_running_loop()

        def warn(message: str) -> None:
            loop.call_soon_threadsafe(self._client.say_once, message)

        if texts:
            findings |= await _on(self._model_thread, engine.check, texts, config.mode, warn)


async def _on(thread: ThreadPoolExecutor, function: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.get_running_loop().run_in_executor(thread, function, *arguments)
