"""Random edits, undos, cancels, opens and closes, against what a fresh open gives."""

import re
from pathlib import Path
from random import Random

from tests.lsp_client import Client

SENTENCES = [
    "She have two brothers.",
    "We will recieve the parcel on Monday.",
    "The list of open questions are long.",
    "Our café opens at nine 😀 on most days.",
    "He sat on the the mat with *great* care.",
    "Run `teh` before you start.",
]
INSERTS = [" ", "\n\n", "\r\n", "s", "*", "`", ".", "é", "# ", *(f"{s} " for s in SENTENCES)]


def resident(client):
    """In MB, on Linux."""
    status = Path(f"/proc/{client.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) // 1000


def soak(folder, steps, documents, watch=lambda client: None, period=None):
    """With a `period`, the same steps come round again, so that no cache has cause to grow."""
    random = Random(0)
    uris = [(folder / f"note {number}.md").as_uri() for number in range(documents)]
    undo, past, is_open = {uri: [] for uri in uris}, {}, set()
    with Client() as client:
        for step in range(steps):
            if period and step % period == 0:
                random.seed(0)
                while is_open:
                    client.close(is_open.pop())
            if step % 12 == 0:  # A writer stays in one document for a while.
                uri = random.choice(uris)
            chance = random.random()
            text, version = client.texts.get(uri, ""), client.versions.get(uri)
            if uri not in is_open:
                client.open(uri, " ".join(random.choices(SENTENCES, k=2)))
                is_open.add(uri)
                undo[uri].clear()
            elif chance < 0.05:
                client.close(uri)
                is_open.remove(uri)
            elif chance < 0.15:
                params = {"range": client.range(uri, 0, len(text)), "context": {"diagnostics": []}}
                params["textDocument"] = {"uri": uri}
                client.send(id=f"c{step}", method="textDocument/codeAction", params=params)
                client.notify("$/cancelRequest", id=f"c{step}")
            elif chance < 0.4 and undo[uri]:
                client.change(uri, undo[uri].pop())
            else:
                start = random.randint(0, len(text))
                start -= text[start - 1 : start + 1] == "\r\n"
                end = min(start + random.choice([0, 0, 1, 12]), len(text))
                end += text[end - 1 : end + 1] == "\r\n"
                new = random.choice(["", *INSERTS])
                client.change(uri, (start, end, new))
                undo[uri].append((start, start + len(new), text[start:end]))
            past[uri, client.versions[uri]] = client.texts[uri]
            # Now and then the writer waits, or the server would only ever cancel.
            if step % 24 == 23 and client.versions[uri] != version:
                client.diagnostics(uri)
                client.forget()
            if (step + 1) % (steps // 5) == 0:
                watch(client)
        # A change that is no keystroke ends the holding back of squiggles at the cursor.
        for uri in is_open:
            client.change(uri, (0, 0, "x" * 50), (0, 50, ""))
            client.change(uri, (0, len(client.texts[uri]), client.texts[uri] or " "))
            past[uri, client.versions[uri] - 1] = past[uri, client.versions[uri]] = client.texts[
                uri
            ]
        final = {uri: client.final_diagnostics(uri) for uri in is_open}
        published = [m["params"] for m in client.log if m.get("method", "").endswith("Diagnostics")]
        assert not [m for m in client.log if m.get("method") == "window/showMessage"]

    newest = {}
    for params in published:
        assert params["version"] >= newest.get(params["uri"], 0), "an older version came later"
        newest[params["uri"]] = params["version"]
    with Client() as fresh:
        for uri, diagnostics in final.items():
            fresh.open(uri, client.texts[uri])
            assert fresh.final_diagnostics(uri) == diagnostics, client.texts[uri]
        # What was published on the way holds for the version that it named.
        shown = [params for params in published if params["diagnostics"]]
        for params in random.sample(shown, min(len(shown), steps // 100)):
            fresh.open(params["uri"], text := past[params["uri"], params["version"]])
            right = fresh.final_diagnostics(params["uri"])
            assert all(diagnostic in right for diagnostic in params["diagnostics"]), text
    return len(published)
