"""Model-written documents of the kinds that trip other checkers."""

import json
from pathlib import Path

import pytest

from tests.lsp_client import UNITS, Client

LINES = Path(__file__).with_name("documents.jsonl").read_text().splitlines()


@pytest.fixture(scope="module", params=list(UNITS))
def shared_client(request):
    with Client(request.param) as client:
        assert client.initialized["capabilities"]["positionEncoding"] == request.param
        yield client


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=lambda case: case["id"])
def test_case(shared_client, case):
    client, uri = shared_client, f"untitled:{case['id']}"
    diagnostics = client.check(uri, case["text"], case["language_id"])
    if case.get("expect_clean"):
        assert diagnostics == []
    else:
        client.apply(*(client.actions(uri, found["range"])[0]["edit"] for found in diagnostics))
        assert client.texts[uri] in [case["expect_fixed"], *case.get("also_right", [])]
