import json
from pathlib import Path

import numpy as np
import pytest

from psg_lsp.errors import PsgError
from psg_lsp.model.folder import BUNDLED, MANIFEST, WEIGHTS, find_model
from psg_lsp.model.model import Model
from psg_lsp.model.weights import load_rows, load_weights, save_weights
from psg_lsp.model.words import sentence_words
from psg_lsp.proofread.engine import Mode, open_engine
from tests.helpers import fixed


@pytest.fixture
def copy(tmp_path):
    for file in BUNDLED.iterdir():
        (tmp_path / file.name).symlink_to(file)
    return tmp_path


def test_the_bundled_model_is_under_95_mb():
    assert sum(file.stat().st_size for file in BUNDLED.iterdir()) < 95_000_000


def test_weights_come_back_exactly(tmp_path):
    random = np.random.default_rng(1)
    fine, coarse = random.integers(0, 64, (9, 8)) * 2 - 63, random.integers(0, 16, (5, 8)) * 8 - 60
    tensors = {"fine": fine.astype("i1"), "mixed": np.vstack([fine, coarse]).astype("i1")}
    tensors["bias"] = random.random(7, np.float32)
    save_weights(tensors, tmp_path / "weights")
    np.testing.assert_equal(load_weights(tmp_path / "weights"), tensors)
    stretches = [range(start, stop) for stop in range(15) for start in range(stop)]
    found = load_rows(tmp_path / "weights", "mixed", stretches)
    np.testing.assert_equal(list(found), [tensors["mixed"][list(rows)] for rows in stretches])


def test_a_rare_token_is_never_read_from_another_model(copy):
    model, rare = Model(copy, "cpu"), [sentence_words("The quokka befriended a platypus.")]
    assert model.read(rare, [0])[0].errors.max() < 0.5
    (copy / WEIGHTS).unlink()
    (copy / WEIGHTS).symlink_to(Path(__file__).with_name("format2") / WEIGHTS)
    assert model.read(rare, [0])[0].errors.max() < 0.5
    with pytest.raises(PsgError, match="changed while in use"):
        model.read([sentence_words("The archbishop lamented.")], [0])


@pytest.mark.parametrize(
    "name", [MANIFEST, "weights.safetensors", "tokenizer.json", "lexicon.json", "upper.onnx"]
)
def test_a_truncated_file_is_named(copy, name):
    (copy / name).unlink()
    with (BUNDLED / name).open("rb") as file:
        (copy / name).write_bytes(file.read(3000))
    with pytest.raises(PsgError, match=f"broken model folder: {name} is damaged"):
        Model(copy, "cpu")


@pytest.mark.parametrize("name", ["format1", "format2"])
def test_a_folder_of_an_older_format_still_serves(name):
    """A tiny model, as an earlier release wrote it. It knows one mistake."""
    folder = Path(__file__).with_name(name)
    assert fixed("The owl have a cat.", model=str(folder)) == "The owl has a cat."
    with pytest.raises(PsgError, match="not trained to normalize"):
        open_engine(str(folder), "cpu").check(["u r"], Mode(normalize=True), print)


def test_a_newer_format_asks_for_an_upgrade(copy):
    (copy / MANIFEST).unlink()
    (copy / MANIFEST).write_text(json.dumps({"format": 99}))
    with pytest.raises(PsgError, match=r"format 99.*Upgrade psg"):
        Model(copy, "cpu")


def test_a_slip_in_a_path_is_not_sent_to_the_hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    with pytest.raises(PsgError, match=r"no such model folder$"):
        find_model("models/ours")
