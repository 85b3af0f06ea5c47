from tests.helpers import PSG_LSP, psg_lsp
from tests.lsp_client import Client


def normalized(text, *options):
    done = psg_lsp("normalize", *options, stdin=text.encode())
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()


def test_each_line_is_a_message():
    first, second = normalized("i tink u r right, c u tmr\r\nwat time r u goin 2 sch\r\n").split(
        "\r\n"
    )[:2]
    assert first.startswith("I think you are right")
    assert first.endswith("ee you tomorrow.")
    assert second == "What time are you going to school?"


def test_standard_text_and_other_languages_stay():
    text = (
        "The committee met on 2 March to discuss the budget for the coming\n"
        "year, and it approved all 4 proposals.\n\n"
        "By default the on-going work on typed lists opens up all new paths and we like it.\n\n"
        "Nous avons reçu votre message et nous vous répondrons demain\n"
    )
    assert normalized(text) == text


def test_markup_stays():
    text = "- pls run `u r` and see [ur page](https://a.b/u)."
    assert normalized(text, "--language", "markdown") == text.replace("pls", "Please").replace(
        "[ur", "[your"
    )


def test_the_code_action_rewrites_only_the_selection(tmp_path):
    uri, title = (tmp_path / "a.txt").as_uri(), "Rewrite as standard English"
    with Client(command=[*PSG_LSP, "--stdio"]) as client:
        client.check(uri, "where r u?\nwhere r u?\n", "plaintext")
        assert title not in str(client.actions(uri, client.range(uri, 2, 2)))
        assert not client.actions(uri, client.range(uri, 0, 10), only=["source.fixAll"])
        client.run(client.actions(uri, client.range(uri, 11, 21)), title)
        assert client.texts[uri] == "where r u?\nWhere are you?\n"
