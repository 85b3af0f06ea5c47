"""Each of the papers' recipes, at a tiny size, learns a toy task, exports and serves."""

import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch

from psg_lsp.model.decode import Search, decode
from psg_lsp.model.rewriter import Rewriter
from psg_lsp.model.tokenizer import BEGIN, END, PAD
from psg_lsp.model.torch_backend import TorchBackend
from psg_lsp.model.words import sentence_words
from tests.helpers import PSG_LSP, fixed, psg_lsp
from tests.lsp_client import Client
from trainer.cli import main
from trainer.recipe import load_recipe

JAPANESE = [f"{who}が{what}を見た。" for who, what in product("猫犬鳥馬魚牛熊", repeat=2)]
PAIRS = {
    "ja": [(s.replace("を", "をを"), s) for s in JAPANESE] + [(s, s) for s in JAPANESE],
    "en": [(f"{a} {b} u", f"{a} {b} you") for a, b in product("bcdfghk", repeat=2)],
}
TINY = {
    "ja": ["network.width=128", "network.vocabulary=300", "learning_rate=0.001", "steps=800"],
    "en": ["network.width=32", "learning_rate=1.0", "steps=900"],
}
HITOMI = ["gen", "gen-pred", "gen-pred-attn", "gen-pred-attn-w"]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    home = tmp_path_factory.mktemp("papers")

    def train(name, *options, output=None):
        folder, language = home / (output or name), load_recipe(name).language
        if not folder.exists():
            rows = (json.dumps({"source": s, "target": t}) for s, t in PAIRS[language])
            (home / "pairs.jsonl").write_text("\n".join(rows))
            (home / "dev.jsonl").write_text(json.dumps({"source": "猫がをを", "target": "猫がを"}))
            settings = [*TINY[language], "epochs=9999", "batch_sentences=16", "decay=0"]
            settings.append("validation_pairs=[{path='dev.jsonl'}]")
            arguments = ["fit", home / "pairs.jsonl", "--recipe", name, "--data", home]
            arguments += ["-o", folder, "--device", "cpu", *(f"--set={s}" for s in settings)]
            assert main([*map(str, arguments), *options]) == 0
            # One validation pair says nothing of where a threshold should lie.
            manifest = Rewriter(folder, "cpu").manifest
            calibration = replace(manifest.calibration, thresholds={"normal": 0.6})
            replace(manifest, calibration=calibration).save(folder)
        return folder

    return train


@pytest.mark.parametrize("name", HITOMI)
def test_hitomis_models_learn_export_and_serve(trained, name):
    text = "猫が犬をを見た。鳥が馬を見た。\n\nThis is not Japanese."
    assert fixed(text, model=str(trained(name))) == text.replace("をを", "を")


@pytest.mark.parametrize("name", ["char-lstm-1", "char-lstm-2"])
def test_lewiss_models_learn_export_and_normalize(trained, name):
    done = psg_lsp("normalize", "--model", trained(name), stdin="b c u\nd 😀 u\n".encode())
    first, second = done.stdout.decode().splitlines()
    assert first == "b c you"
    assert "😀" in second


def test_the_weight_of_eq_17_only_falls_and_that_of_uncertainty_need_not(trained):
    def course(folder):
        return [
            row["weight"] for row in json.loads((folder / "training.json").read_text())["losses"]
        ]

    falling = course(trained("gen-pred-attn-w"))
    assert falling == sorted(falling, reverse=True)
    assert 0 <= falling[-1] < falling[0] <= 1
    options = ["--start", str(trained("gen")), "--set", "weighting='uncertainty'"]
    assert course(trained("gen-pred-attn", *options, output="uncertain"))[-1] > 1


@pytest.mark.parametrize("name", ["gen-pred-attn", "char-lstm-2"])
def test_onnx_agrees_with_torch_in_any_batch(trained, name):
    ours = Rewriter(trained(name), "cpu")
    theirs = Rewriter(ours.folder, TorchBackend(ours.folder, ours.manifest, "cpu", torch.float32))
    units = [ours.tokenizer.units(sentence_words(s)) for s in ("猫が b", "b c 犬をを見た。 u")]
    for sentence, written in zip(units, ours.write(units, units), strict=True):
        (alone,) = theirs.write([sentence], [sentence])
        assert written.text == alone.text
        assert written.given == pytest.approx(alone.given, rel=1e-3)


def test_beam_search_agrees_with_exhaustive_search():
    from psg_lsp.model.recurrent import RecurrentNetwork
    from psg_lsp.model.shape import RecurrentShape

    torch.manual_seed(0)
    network = RecurrentNetwork(RecurrentShape("pieces", vocabulary=5, width=8)).requires_grad_(
        False
    )
    network.out.weight *= 12
    ids = torch.tensor([[BEGIN, 3, 4, 4, END], [BEGIN, 4, END, PAD, PAD]])

    class Backend:
        fetch, join = staticmethod(np.asarray), staticmethod(torch.cat)

        def run(self, stage, *inputs):
            return getattr(network, stage)(*map(torch.as_tensor, inputs))

    def score(row, tokens):
        source = ids[row][ids[row] != PAD][None]
        _, read = network.write(torch.tensor([[BEGIN, *tokens]]), *network.encode(source), source)
        scores = network.out(read[0]).log_softmax(-1)
        return sum(scores[at, token].item() for at, token in enumerate((*tokens, END)))

    every = [tokens for length in range(4) for tokens in product((0, 1, 3, 4), repeat=length)]
    state, *context = network.encode(ids)
    wide, narrow = (
        decode(Backend(), state, [*context, ids], [[], []], Search(width, 4)) for width in (999, 10)
    )
    for row in range(2):
        exact = {tokens: score(row, tokens) for tokens in every}
        assert wide[row] == pytest.approx(exact, abs=1e-4)
        assert max(narrow[row], key=narrow[row].get) == max(exact, key=exact.get)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_japanese_over_lsp(trained, tmp_path, encoding):
    uri, text = (
        (tmp_path / "a.md").as_uri(),
        "`😀`\n\n- `😀`。鳥が馬を見た。猫が**犬**をを\n  見た。\n",
    )
    command = [*PSG_LSP, "--stdio", "--model", str(trained("gen-pred-attn"))]
    with Client(encoding, command) as client:
        (found,) = client.check(uri, text)
        assert client.underlined(uri, [found]) == ["を"]
        client.apply(client.actions(uri, found["range"])[0]["edit"])
        assert client.texts[uri] == text.replace("をを", "を")


def test_eval_gives_perplexity_and_the_unigram_baselines(trained, tmp_path, capsys):
    model, pairs = trained("char-lstm-1"), tmp_path / "pairs.jsonl"
    pairs.write_text('{"source": "b c u", "target": "b c you"}')
    capsys.readouterr()
    assert (
        main(["eval", str(model), str(pairs), "--rewrite", "--unigrams", str(pairs), "--json"]) == 0
    )
    summary = json.loads(capsys.readouterr().out)
    assert 1 <= summary["perplexity"] < 1.5
    assert summary["measures"]["all"]["WER"]["value"] == 0
    assert summary["left as it is"]["all"]["WER"]["value"] == 33.3
    assert summary["unigrams"]["word"]["WER"]["value"] == 0
    assert summary["unigrams"]["character"]["WER"]["value"] == 33.3


def test_a_start_of_another_kind_is_refused(trained, tmp_path, capsys):
    pairs = trained("gen").with_name("pairs.jsonl")
    assert main(["fit", str(pairs), "--start", str(trained("gen")), "-o", str(tmp_path / "m")]) == 2
    assert "not the recipe's kind of network" in capsys.readouterr().err
