from random import Random

import pytest

from tests.lsp_client import UNITS, Client


def test_a_diagnostic_names_the_kind_and_the_change(client, uri):
    assert client.check(uri, "She have two brothers.\n") == [
        {
            "range": client.range(uri, 4, 8),
            "message": 'Subject-verb agreement: "have" → "has"',
            "severity": 3,
            "code": "subject-verb-agreement",
            "source": "psg",
        }
    ]


def test_insertions_are_visible_and_deletions_are_faded(client, uri):
    found = client.check(uri, "I would like go home now.\n\nWe sat on the the floor.\n")
    assert client.underlined(uri, found) == ["go", "the"]
    assert [one["message"] for one in found] == [
        'Insert: "to" before "go"',
        'Repeated word: delete "the"',
    ]
    assert [one.get("tags") for one in found] == [None, [1]]


def test_a_clean_or_closed_document_publishes_an_empty_list(client, uri):
    assert client.check(uri, "") == []
    client.close(uri)
    assert client.diagnostics(uri) == []


def test_a_long_document_publishes_as_it_goes_with_progress(client, uri):
    client.open(uri, "".join(f"We will recieve parcel number {n} today.\n\n" for n in range(400)))
    sizes = [len(client.diagnostics(uri))]
    assert client.actions(uri, client.range(uri, 9, 9))[0]["title"] == 'Change to "receive"'
    while sizes[-1] < 400:
        sizes.append(len(client.diagnostics(uri)))
    assert len(sizes) > 1
    kinds = [m["params"]["value"]["kind"] for m in client.log if m.get("method") == "$/progress"]
    assert (kinds[0], kinds[1], kinds[-1]) == ("begin", "report", "end")


def test_the_word_being_typed_waits_for_a_pause(client, uri):
    client.check(uri, "We will recieve the parcel ")
    client.change(uri, (27, 27, "tommorow"))
    assert client.underlined(uri, client.diagnostics(uri)) == ["recieve"]
    assert client.underlined(uri, client.diagnostics(uri)) == ["recieve", "tommorow"]


def test_an_unfinished_sentence_waits_until_it_is_finished(client, uri):
    client.check(uri, "She have two")
    client.change(uri, (12, 12, " brothers "))
    assert client.diagnostics(uri) == []
    client.change(uri, (21, 22, "."))
    assert client.underlined(uri, client.diagnostics(uri)) == ["have"]


@pytest.mark.parametrize("encoding", UNITS)
def test_random_edits_end_where_a_fresh_open_does(encoding):
    random = Random(encoding)
    parts = [
        "We will recieve it. ",
        "\n\n",
        "\r\n",
        "😀",
        "é",
        "\u2028",
        "\f",
        "`",
        "She have a cat. ",
        "",
    ]
    with Client(encoding) as client:
        uris = [f"untitled:{n}" for n in range(3)]
        for uri in uris:
            client.open(uri, "They is here.\n")
        for _ in range(200):
            uri = random.choice(uris)
            text = client.texts[uri]
            places = [at for at in range(len(text) + 1) if text[max(at - 1, 0) : at + 1] != "\r\n"]
            first = random.randrange(len(places))
            last = min(first + random.choice([0, 0, 3]), len(places) - 1)
            client.change(uri, (places[first], places[last], random.choice(parts)))
        for uri in uris:
            client.change(uri, (0, 1, "She have a dog.\n\n"))
            client.open(uri + "fresh", client.texts[uri])
            assert client.final_diagnostics(uri) == client.final_diagnostics(uri + "fresh") != []
