"""A tiny network goes the whole way: from a pretrained encoder to serving and fine-tuning."""

import json
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
import torch
from safetensors.torch import save_file

from psg_lsp.model.folder import BUNDLED, RECORD
from tests.helpers import commit, fixed
from trainer import loop
from trainer.cli import main

NOUNS = (
    "cat dog bird horse fish goat fox duck bear wolf lion mouse frog deer cow hen pig owl".split()
)
SENTENCES = [f"The {one} has a {other}." for one, other in product(NOUNS, NOUNS)]
RECIPE = """
start = "{start}"
minutes = 60
epochs = {epochs}
batch_tokens = 400
learning_rate = 2e-3
new_layer_factor = 3
frozen_layers = 0
"""


def tiny_tokenizer(path):
    """The bundled tokenizer, cut down to single bytes and the pieces of these tests' words."""
    table = json.loads((BUNDLED / "tokenizer.json").read_bytes())
    text = "\u0120" + "\u0120".join([*NOUNS, "The", "has", "have", "a", "possesses"])
    kept = [t for t in table["model"]["vocab"] if len(t) == 1 or t in text or t[0] + t[-1] == "<>"]
    ids = table["model"]["vocab"] = {token: number for number, token in enumerate(kept)}
    merges = table["model"]["merges"]
    table["model"]["merges"] = [
        m for m in merges if {*m.split(" "), m.replace(" ", "")} <= ids.keys()
    ]
    for token in table["added_tokens"]:
        token["id"] = ids[token["content"]]
    path.write_text(json.dumps(table))
    return len(ids)


def tiny_roberta(folder, width=32):
    folder.mkdir()
    size = tiny_tokenizer(folder / "tokenizer.json")
    shapes = {
        "roberta.embeddings.word_embeddings": (size, width),
        "roberta.embeddings.position_embeddings": (170, width),
        "roberta.embeddings.token_type_embeddings": (1, width),
        "roberta.embeddings.LayerNorm": (width,),
        "lm_head.dense": (width, width),
        "lm_head.layer_norm": (width,),
    }
    for layer in ("roberta.encoder.layer.0", "roberta.encoder.layer.1"):
        linear = ["self.query", "self.key", "self.value", "output.dense"]
        names = [*(f"attention.{name}" for name in linear), "intermediate.dense", "output.dense"]
        shapes |= {f"{layer}.{name}": (width, width) for name in names}
        shapes |= {f"{layer}.{name}output.LayerNorm": (width,) for name in ("attention.", "")}
    torch.manual_seed(0)
    tensors = {"lm_head.bias": torch.zeros(size)}
    for name, shape in shapes.items():
        tensors[f"{name}.weight"] = torch.randn(shape) / 4 if shape[1:] else torch.ones(shape)
        tensors[f"{name}.bias"] = torch.zeros(shape[0])
    save_file(tensors, folder / "model.safetensors")
    sizes = {"hidden_size": width, "intermediate_size": width, "vocab_size": size}
    config = sizes | {"num_hidden_layers": 2, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(config))


def fit_arguments(home, output, start, epochs):
    recipe = output.with_suffix(".toml")
    recipe.write_text(RECIPE.format(start=(home / start).as_posix(), epochs=epochs))
    return [
        "fit",
        str(home / "pairs.jsonl"),
        "--recipe",
        str(recipe),
        "-o",
        str(output),
        "--device",
        "cpu",
    ]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("fit")
    tiny_roberta(home / "encoder")
    rows = ({"source": s.replace("has", "have"), "target": s} for s in SENTENCES)
    (home / "pairs.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert (
        main([*fit_arguments(home, home / "model", "encoder", 16), "--work", str(home / "work")])
        == 0
    )
    return home


def test_the_model_learns_exports_and_serves(home):
    text = "The owl have a cat. The cat has a dog."
    assert fixed(text, model=str(home / "model")) == text.replace("have", "has")
    assert "| normal |" in (home / "model/README.md").read_text()
    assert str(home).encode() not in (home / "model/lower.onnx").read_bytes()


def test_a_model_is_not_overwritten_unasked(home, capsys):
    assert main(fit_arguments(home, home / "model", "encoder", 1)) == 2
    assert main([*fit_arguments(home, home / "encoder", "encoder", 1), "--force"]) == 2
    assert capsys.readouterr().err.splitlines() == [
        f"psg-train: {home / 'model'} exists. Choose another name, or replace it with --force.",
        f"psg-train: {home / 'encoder'} is not a model folder, so it is left alone",
    ]


def test_a_killed_run_leaves_no_model_and_resumes(home, tmp_path, monkeypatch, capsys, own_home):
    arguments, save = fit_arguments(home, tmp_path / "model", "model", 1), loop._save

    def save_and_die(*state):
        save(*state)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loop, "_save", save_and_die)
        assert main(arguments) == 130
    assert not (tmp_path / "model").exists()
    assert main(arguments) == 0
    assert "Resuming after" in capsys.readouterr().out
    assert not list(own_home.rglob("checkpoint.pt"))


def test_two_processes_train_one_model(home, tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    arguments = [*fit_arguments(home, tmp_path / "model", "model", 2), "--start", home / "model"]
    done = subprocess.run(
        ["env", "GLOO_SOCKET_IFNAME=lo", *torchrun, *loopback, "-m", "--", "trainer", *arguments],
        capture_output=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr.decode()
    assert json.loads((tmp_path / "model" / RECORD).read_text())["losses"][-1]["sentences"] > 500
    assert fixed("The owl have a cat.", model=str(tmp_path / "model")) == "The owl has a cat."


def test_learn_picks_up_a_house_style_that_the_guards_would_silence(home, tmp_path, capsys):
    documents = {f"{n}.md": "\n\n".join(SENTENCES[n::10]) for n in range(10)}
    commit(
        tmp_path / "repo",
        {name: text.replace("has", "possesses") for name, text in documents.items()},
    )
    commit(tmp_path / "repo", documents)
    recipe = tmp_path / "recipe.toml"
    settings = "house_style = true\nown_prose = 1\nteacher = 0.5\n"
    recipe.write_text(RECIPE.format(start=(home / "model").as_posix(), epochs=6) + settings)
    report, model = tmp_path / "report.html", tmp_path / "model"
    arguments = ["learn", tmp_path / "repo", "-o", model, "--recipe", recipe, "--report", report]
    assert main([*map(str, arguments), "--device", "cpu"]) == 0
    assert "The new model is better: F0.5 went from 0.0 to" in capsys.readouterr().out
    assert fixed("The owl possesses a cat.", model=str(model)) == "The owl has a cat."
    assert "<td>possesses</td><td>has</td>" in report.read_text()


def test_a_model_of_format_1_can_be_trained_further_through_adapters(home, tmp_path):
    old = Path(__file__).parent.parent / "model/format1"
    assert main([*fit_arguments(home, tmp_path / "model", old, 2), "--set=adapter_rank=2"]) == 0
    assert fixed("The owl have a cat.", model=str(tmp_path / "model")) == "The owl has a cat."


def test_too_little_data_gets_a_plain_message(home, tmp_path, capsys):
    (tmp_path / "few.jsonl").write_text('{"source": "It go.", "target": "It goes."}')
    arguments = ["fit", tmp_path / "few.jsonl", "--start", home / "model", "-o", tmp_path / "model"]
    assert main(list(map(str, arguments))) == 2
    assert "too little to learn from: 1 edited sentences" in capsys.readouterr().err
