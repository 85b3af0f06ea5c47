import pytest

from tests.lsp_client import Client

TEXT = "We will recieve the parcel today.\n"


@pytest.mark.parametrize(
    "title",
    [
        "Ignore this suggestion",
        'Add "recieve" to the project dictionary',
        'Add "recieve" to the user dictionary',
        'Turn off "spelling" in this project',
    ],
)
def test_a_choice_holds_in_all_files_and_after_a_restart(client, uri, title):
    other = uri.replace("notes", "other")
    found = client.check(uri, TEXT)
    assert client.check(other, "# Title\n\n" + TEXT)
    client.run(client.actions(uri, found[0]["range"]), title)
    assert client.diagnostics(uri) == client.diagnostics(other) == []
    with Client() as restarted:
        assert restarted.check(uri, "Good news. " + TEXT) == []


def test_an_ignored_suggestion_is_still_made_among_other_words(client, uri):
    found = client.check(uri, TEXT + "\nDid you recieve my letter?\n")
    client.run(client.actions(uri, found[0]["range"]), "Ignore this suggestion")
    assert client.diagnostics(uri) == found[1:] != []


def test_the_projects_settings_are_reloaded_and_beat_the_editors(tmp_path, uri):
    with Client(options={"severity": "hint", "model": None}) as client:
        assert client.check(uri, TEXT)[0]["severity"] == 4
        client.notify("workspace/didChangeConfiguration", settings={"psg": {"severity": "error"}})
        assert client.diagnostics(uri)[0]["severity"] == 1
        (tmp_path / "psg.toml").write_text('severity = "warning"')
        assert client.diagnostics(uri)[0]["severity"] == 2
        (tmp_path / "psg.toml").write_text('severty = "warning"')
        assert (
            '"severty". Did you mean "severity"?'
            in client.notification("window/showMessage")["message"]
        )
        assert client.diagnostics(uri) == []
