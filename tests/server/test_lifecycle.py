from psg_lsp.prose.formats import LARGEST_DOCUMENT
from tests.helpers import PSG_LSP
from tests.lsp_client import TIMEOUT, Client


def test_shutdown_then_exit_ends_with_0(client, uri):
    client.check(uri, "She have a secret.")
    client.request("shutdown")
    client.send(method="exit")
    assert client.process.wait(TIMEOUT) == 0
    assert client.stderr() == b""


def test_the_server_ends_when_its_client_dies(client, uri):
    client.open(uri, "".join(f"This is sentence {n}. " for n in range(20_000)))
    client.process.stdin.close()
    assert client.process.wait(TIMEOUT) == 1


def test_malformed_messages_are_survived_and_no_prose_is_logged(client, uri):
    client.send_raw(b'{"secret')
    client.send_raw(b'["secret"]')
    client.notify(
        "textDocument/didOpen", textDocument={"uri": uri, "text": "secret", "version": "secret"}
    )
    client.notify(
        "textDocument/didChange", textDocument={"uri": "x:y", "version": 2}, contentChanges=[]
    )
    assert client.check(uri, "\ud800 We will recieve it. שלום עולם.")
    client.process.stdin.close()
    assert b"secret" not in client.stderr()
    assert "secret" not in str(client.log)


def test_a_broken_model_gets_one_message(tmp_path, uri):
    with Client(command=[*PSG_LSP, "--stdio", "--model", str(tmp_path)]) as client:
        assert client.check(uri, "She have it.") == client.check(uri + "2", "She have it.") == []
        said = [
            m["params"]["message"] for m in client.log if m.get("method") == "window/showMessage"
        ]
        assert said == [f"psg: {tmp_path}: not a model folder: it has no manifest.json"]


def test_a_document_past_the_limit_is_refused(client, uri):
    assert client.check(uri, "a" * (LARGEST_DOCUMENT + 1)) == []
    assert "the limit is 4,000,000" in client.notification("window/showMessage")["message"]


def test_neovims_unnamed_buffer_is_checked(client):
    assert client.check("file://", "She have two brothers.", "text")
