import pytest

from psg_lsp.model.folder import BUNDLED, LEXICON
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.proofread.engine import open_engine


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's dictionary or cache, or reaches a model hub."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(home / name))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    return home


@pytest.fixture(scope="session")
def model():
    return open_engine(None, "cpu").model


@pytest.fixture(scope="session")
def lexicon():
    return Lexicon.load(BUNDLED / LEXICON)
