TEXT = "She have recieved two letter from him.\n"


def test_the_best_fix_is_first_and_rewriting_makes_them_all(client, uri):
    found = client.check(uri, TEXT)
    actions = client.actions(uri, found[0]["range"])
    assert (actions[0]["title"], actions[0]["isPreferred"]) == ('Change to "has"', True)
    assert not any(action.get("isPreferred") for action in actions[1:])
    rewrite = [action for action in actions if "edit" in action][-1]
    assert rewrite["title"] == "Rewrite sentence"
    client.apply(rewrite["edit"])
    assert client.texts[uri] == "She has received two letters from him.\n"
    assert client.diagnostics(uri) == []


def test_the_other_fixes_are_on_offer_straight_after_one(client, uri):
    client.check(uri, "We will recieve it tommorow, and it will definately work.\n")
    for word in ("tommorow", "recieve", "definately"):
        at = client.texts[uri].index(word)
        client.apply(client.actions(uri, client.range(uri, at, at))[0]["edit"])
    assert client.texts[uri] == "We will receive it tomorrow, and it will definitely work.\n"


def test_no_fix_is_offered_for_text_that_has_changed(client, uri):
    found = client.check(uri, "She have two brothers.\n")
    client.change(uri, (0, 3, "You"))
    assert client.actions(uri, found[0]["range"], diagnostics=found) == []


def test_the_lines_diagnostics_serve_when_the_cursor_is_on_none(client, uri):
    found = client.check(uri, "She have two brothers.\n")
    assert client.actions(uri, client.range(uri, 15, 15)) == []
    assert client.actions(uri, client.range(uri, 15, 15), diagnostics=found)[0]["isPreferred"]


def test_fix_on_save_gets_nothing(client, uri):
    client.check(uri, TEXT)
    for only in ("source.fixAll", "source"):
        assert client.actions(uri, client.range(uri, 0, len(TEXT)), only=[only]) == []


def test_the_fix_command_takes_a_selection_or_the_document(client, uri):
    client.open(uri, "It is definately here.\n\nIt is definately there.\n")
    selection = client.range(uri, 24, 48)
    client.request("workspace/executeCommand", command="psg.fix", arguments=[uri, selection])
    assert client.texts[uri] == "It is definately here.\n\nIt is definitely there.\n"
    client.request("workspace/executeCommand", command="psg.fix", arguments=[uri])
    assert client.texts[uri] == "It is definitely here.\n\nIt is definitely there.\n"
