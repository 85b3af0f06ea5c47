import re
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import pytest

from psg_lsp.choices import add_line, disable_kind
from psg_lsp.errors import PsgError
from psg_lsp.project import DICTIONARY, configure
from psg_lsp.prose.formats import find_format


def config_of(path, **flags):
    return configure(path, find_format(path.name), {}, flags)


def test_overrides_go_by_path_and_language(tmp_path):
    (tmp_path / "psg.toml").write_bytes(
        b'\xef\xbb\xbfdialect = "British"\r\nexclude = ["old/"]\r\ndisable = ["article"]\r\n'
        b'[[override]]\r\npaths = ["legal/**"]\r\nmodel = "./legal-model"\r\n'
        b'[[override]]\r\nlanguages = ["tex"]\r\ndisable = ["hyphenation"]\r\n'
    )
    legal, paper = config_of(tmp_path / "legal/a/b.md"), config_of(tmp_path / "paper.tex")
    assert (legal.settings.model, legal.settings.dialect) == (
        str(tmp_path / "legal-model"),
        "british",
    )
    assert (paper.settings.model, paper.settings.disable) == (None, ("article", "hyphenation"))
    assert [config_of(tmp_path / name).excluded for name in ("old/a.md", "a.md")] == [True, False]
    assert config_of(tmp_path / "a.md", dialect="any").settings.dialect == "any"


def test_the_nearest_file_with_settings_wins(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "psg.toml").write_text('sensitivity = "low"')
    (tmp_path / "a/pyproject.toml").write_text('[tool.psg]\nsensitivity = "high"')
    (tmp_path / "a/b/pyproject.toml").write_text('[project]\nname = "psg"')
    assert config_of(tmp_path / "a/b/c.md").settings.sensitivity == "high"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dialet = 'x'", 'unknown key "dialet". Did you mean "dialect"?'),
        ("device = 'tpu'", '"device" cannot be "tpu"'),
        ("disable = ['speling']", 'Did you mean "spelling"?'),
        ("words = 'a'", '"words" must be a list of strings'),
        ("model = 3", '"model" must be a string'),
        ("tool = 3", 'unknown key "tool"'),
        ("[[override]]\nlanguages = ['cobol']", 'unknown language "cobol"'),
        ("\n= 3", "line 2"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, message):
    (tmp_path / "psg.toml").write_text(text)
    with pytest.raises(PsgError, match=re.escape(message)):
        config_of(tmp_path / "a.md")


def test_only_the_user_can_start_a_download(tmp_path, monkeypatch):
    downloads = []

    def hub(name, *, local_files_only, **_):
        downloads.append(not local_files_only)
        raise OSError

    monkeypatch.setattr(huggingface_hub, "snapshot_download", hub)
    (tmp_path / "psg.toml").write_text('model = "someone/model"')
    with pytest.raises(PsgError, match="start no download"):
        config_of(tmp_path / "a.md").engine()
    with pytest.raises(PsgError, match="hub did not supply"):
        config_of(tmp_path / "a.md", model="someone/model").engine()
    assert downloads == [False, True]


def test_words_added_at_once_are_all_kept(tmp_path):
    words = {f"word{n}" for n in range(24)}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda word: add_line(tmp_path, DICTIONARY, word), words))
    assert config_of(tmp_path / "a.md").ignores.words == words


def test_a_linked_dictionary_cannot_reach_outside_the_project(tmp_path):
    (tmp_path / "project/.psg").mkdir(parents=True)
    (tmp_path / "profile").write_text("mine")
    (tmp_path / "project/.psg" / DICTIONARY).symlink_to(tmp_path / "profile")
    with pytest.raises(PsgError, match="outside the project"):
        add_line(tmp_path / "project", DICTIONARY, "word")
    assert (tmp_path / "profile").read_text() == "mine"


def test_turning_off_a_kind_keeps_the_rest_of_the_file(tmp_path):
    text = '# Ours.\n[project]\nname = "x"\n\n[tool.psg]\ndisable = ["article"]  # Noisy.\n'
    (tmp_path / "pyproject.toml").write_text(text)
    disable_kind(config_of(tmp_path / "a.md"), "spacing")
    assert (tmp_path / "pyproject.toml").read_text() == text.replace('"]', '", "spacing"]')
