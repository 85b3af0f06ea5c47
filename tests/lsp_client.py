"""A small LSP client that shares no code with the server."""

import json
import queue
import re
import subprocess
import threading
from itertools import count

from tests.helpers import PSG_LSP

UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
TIMEOUT = 120


class Client:
    def __init__(self, encoding="utf-16", command=(*PSG_LSP, "--stdio"), root=None, options=None):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
        self.encoding, self.texts, self.versions, self.log = encoding, {}, {}, []
        self._inbox, self._ids, self._unread = queue.Queue(), count(1), []
        self._errors = []
        self._threads = [
            threading.Thread(target=self._listen, daemon=True),
            threading.Thread(
                target=lambda: self._errors.append(self.process.stderr.read()), daemon=True
            ),
        ]
        for thread in self._threads:
            thread.start()
        capabilities = {
            "general": {"positionEncodings": [encoding]},
            "experimental": {"psgStatus": True},
            "window": {"workDoneProgress": True},
            "workspace": {"applyEdit": True, "workspaceEdit": {"documentChanges": True}},
        }
        self.initialized = self.request(
            "initialize",
            processId=None,
            rootUri=root and root.as_uri(),
            capabilities=capabilities,
            initializationOptions=options,
        )
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.stderr()
        self.process.__exit__(None, None, None)

    def stderr(self):
        """Once the server has ended."""
        for thread in self._threads:
            thread.join(TIMEOUT)
        return b"".join(self._errors)

    def _listen(self):
        while line := self.process.stdout.readline():
            length = int(line.split(b":")[1])
            while self.process.stdout.readline().strip():
                pass
            self._inbox.put(json.loads(self.process.stdout.read(length)))

    def send_raw(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def send(self, **message):
        self.send_raw(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method, **params):
        self.send(method=method, params=params)

    def request(self, method, **params):
        number = next(self._ids)
        self.send(id=number, method=method, **({"params": params} if params else {}))
        reply = self.wait(lambda message: message.get("id") == number and "method" not in message)
        assert "error" not in reply, reply
        return reply.get("result")

    def wait(self, wanted):
        """The first message not yet taken that `wanted` accepts."""
        for at, message in enumerate(self._unread):
            if wanted(message):
                return self._unread.pop(at)
        while True:
            message = self._inbox.get(timeout=TIMEOUT)
            self.log.append(message)
            if message.get("method") == "workspace/applyEdit":
                self.apply(message["params"]["edit"])
                self.send(id=message["id"], result={"applied": True})
            elif message.get("method") == "workspace/configuration":
                self.send(id=message["id"], result=[{} for _ in message["params"]["items"]])
            elif "method" in message and "id" in message:
                self.send(id=message["id"], result=None)
            if wanted(message):
                return message
            self._unread.append(message)

    def forget(self):
        """Drop the messages not yet taken. They stay in the log."""
        self._unread.clear()

    def notification(self, method):
        return self.wait(lambda message: message.get("method") == method)["params"]

    def diagnostics(self, uri):
        """The next diagnostics for the document as it is now."""

        def current(message):
            params = message.get("params") or {}
            return (
                message.get("method") == "textDocument/publishDiagnostics"
                and params["uri"] == uri
                and params.get("version", self.versions[uri]) == self.versions[uri]
            )

        return self.wait(current)["params"]["diagnostics"]

    def final_diagnostics(self, uri):
        """The last diagnostics of a check that may publish in parts."""
        self.diagnostics(uri)
        self.actions(uri, self.range(uri, 0, 0))
        while [m for m in self.log if m.get("method") == "psg/status"][-1]["params"]["checking"]:
            self.notification("psg/status")
        self.actions(uri, self.range(uri, 0, 0))
        published = (m["params"] for m in self.log if m.get("method", "").endswith("Diagnostics"))
        return [params["diagnostics"] for params in published if params["uri"] == uri][-1]

    def open(self, uri, text, language="markdown"):
        self.texts[uri], self.versions[uri] = text, self.versions.get(uri, 0) + 1
        item = {"uri": uri, "languageId": language, "version": self.versions[uri], "text": text}
        self.notify("textDocument/didOpen", textDocument=item)

    def check(self, uri, text, language="markdown"):
        self.open(uri, text, language)
        return self.diagnostics(uri)

    def close(self, uri):
        self.notify("textDocument/didClose", textDocument={"uri": uri})

    def change(self, uri, *edits):
        """Each edit is (start, end, text), in the text that the one before it left."""
        changes = []
        for start, end, new in edits:
            changes.append({"range": self.range(uri, start, end), "text": new})
            self.texts[uri] = self.texts[uri][:start] + new + self.texts[uri][end:]
        self.versions[uri] += 1
        document = {"uri": uri, "version": self.versions[uri]}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)

    def actions(self, uri, range_, **context):
        context = {"diagnostics": [], **context}
        return self.request(
            "textDocument/codeAction", textDocument={"uri": uri}, range=range_, context=context
        )

    def run(self, actions, title):
        (command,) = [action["command"] for action in actions if action["title"] == title]
        self.request(
            "workspace/executeCommand", command=command["command"], arguments=command["arguments"]
        )

    def apply(self, *workspace_edits):
        edits = []
        for workspace_edit in workspace_edits:
            (change,) = workspace_edit["documentChanges"]
            uri = change["textDocument"]["uri"]
            assert change["textDocument"]["version"] == self.versions[uri]
            edits += [(*self.span(uri, edit["range"]), edit["newText"]) for edit in change["edits"]]
        if edits:
            self.change(uri, *sorted(edits, reverse=True))

    def range(self, uri, start, end):
        codec, size = UNITS[self.encoding]

        def position(offset):
            lines = re.split(r"\r\n|\r|\n", self.texts[uri][:offset])
            width = len(lines[-1].encode(codec, "surrogatepass")) // size
            return {"line": len(lines) - 1, "character": width}

        return {"start": position(start), "end": position(end)}

    def span(self, uri, range_):
        codec, size = UNITS[self.encoding]
        parts = re.split(r"(\r\n|\r|\n)", self.texts[uri])

        def offset(line, character):
            head = parts[2 * line].encode(codec, "surrogatepass")[: character * size]
            return sum(map(len, parts[: 2 * line])) + len(head.decode(codec, "surrogatepass"))

        return offset(**range_["start"]), offset(**range_["end"])

    def underlined(self, uri, diagnostics):
        return [self.texts[uri][slice(*self.span(uri, found["range"]))] for found in diagnostics]
