import pytest

from tests.lsp_client import Client


@pytest.fixture
def client(own_home):
    with Client() as running:
        yield running


@pytest.fixture
def uri(tmp_path):
    return (tmp_path / "my notes.md").as_uri()
