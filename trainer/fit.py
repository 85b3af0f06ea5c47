"""`psg-train fit`: from a recipe to a model folder."""

import json
import shutil
from dataclasses import replace
from hashlib import file_digest, sha256
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from platformdirs import user_cache_path

from psg_lsp.errors import PsgError
from psg_lsp.model import folder as files
from psg_lsp.model.folder import Manifest, find_model, read_manifest, reading
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.model import Model
from psg_lsp.model.network import Network
from psg_lsp.model.tokenizer import Tokenizer
from psg_lsp.model.torch_backend import load_network
from psg_lsp.model.weights import load_weights, save_weights
from trainer import pretrained
from trainer.batches import label_all, make_batches
from trainer.calibrate import calibrate, calibration_pairs, curve, run_trials
from trainer.card import model_card
from trainer.corpus import Corpus
from trainer.files import Pair
from trainer.loop import Progress, frozen_prefixes, train
from trainer.output import require_free, staged
from trainer.quantize import quantize
from trainer.recipe import Recipe
from trainer.team import Team


class Start(NamedTuple):
    folder: Path
    network: Network
    tokenizer: Tokenizer
    manifest: Manifest | None  # None for a pretrained encoder.
    lexicon: Lexicon | None


def fit(
    recipe: Recipe, data: Path, output: Path, team: Team, *, work: Path | None, force: bool
) -> list[Pair]:
    """Train and write the model, and return the pairs that were set aside for validation.

    Without `work`, checkpoints go to a private cache folder, which is removed on success.
    """
    require_free(output, force=force, folder=True)
    if not recipe.pairs and not (recipe.prose and recipe.validation_pairs):
        raise PsgError("nothing to train on: give a pair file, or a recipe that names its data")
    torch.manual_seed(recipe.seed)
    start = _load_start(recipe.start)
    key = _run_key(recipe, data, start)
    folder = work or user_cache_path("psg", appauthor=False) / "runs" / key
    folder = folder if team.leads else folder.with_name(f"{folder.name}-{team.rank}")
    _claim(folder, key)

    corpus = Corpus(recipe, data, folder, start.lexicon)
    if recipe.frozen_layers >= start.network.shape.exit_layer:
        raise PsgError("frozen_layers must leave a layer below the early exit free to learn")
    progress = train(start.network, start.tokenizer, corpus, recipe, folder / "checkpoint.pt", team)
    if team.leads:
        with staged(output, force=force, folder=True) as draft:
            _write_model(draft, start, corpus, recipe, progress)
    if work is None:
        shutil.rmtree(folder)
    return corpus.validation


def _run_key(recipe: Recipe, data: Path, start: Start) -> str:
    """The same for the same settings, data and start, wherever they lie. The budget may change."""
    digest = sha256(repr(start.manifest).encode() if start.manifest else b"")
    for source in recipe.pairs + recipe.prose:
        try:
            with (data / source.path).open("rb") as file:
                digest.update(file_digest(file, "sha256").digest())
        except OSError as error:
            raise PsgError(f"{data / source.path}: {error.strerror}") from None
    pairs = [replace(source, path="") for source in recipe.pairs]
    digest.update(repr(replace(recipe, minutes=1, card="", pairs=pairs)).encode())
    return digest.hexdigest()[:16]


def _claim(folder: Path, key: str) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    mark = folder / f"run-{key}"
    if not mark.exists() and any(folder.iterdir()):
        raise PsgError(
            f"{folder} holds something other than this run. Give --work an empty folder."
        )
    mark.touch()


def _load_start(name: str) -> Start:
    folder = find_model(name, [*pretrained.FILES, *files.PATTERNS])
    with reading(folder / files.TOKENIZER):
        tokenizer = Tokenizer(folder / files.TOKENIZER)
    if not (folder / files.MANIFEST).exists():
        with reading(folder / "model.safetensors"):
            return Start(folder, pretrained.from_roberta(folder), tokenizer, None, None)
    manifest = read_manifest(folder)
    with reading(folder / files.LEXICON):
        lexicon = Lexicon.load(folder / files.LEXICON)
    return Start(folder, load_network(folder, manifest), tokenizer, manifest, lexicon)


def _write_model(
    folder: Path, start: Start, corpus: Corpus, recipe: Recipe, progress: Progress
) -> None:
    print("Rounding the weights and calibrating.")
    network, random = start.network, Random(recipe.seed)
    shutil.copyfile(start.folder / files.TOKENIZER, folder / files.TOKENIZER)
    corpus.lexicon.save(folder / files.LEXICON)
    frozen = {}
    if start.manifest:
        manifest = start.manifest
        for stage in files.STAGES:
            shutil.copyfile(start.folder / f"{stage}.onnx", folder / f"{stage}.onnx")
        stored = load_weights(start.folder / files.WEIGHTS).items()
        frozen = {
            n: torch.from_numpy(t) for n, t in stored if n.startswith(frozen_prefixes(recipe))
        }
    else:
        from trainer.export import export_graphs

        manifest = Manifest(network.shape, graph_weights=export_graphs(network.shape, folder))
    # Some 25 tokens a sentence: eight rows for each input of the widest layer.
    samples = label_all(
        corpus.draw(network.shape.feed_forward // 3, 1), start.tokenizer, network.shape.positions
    )
    tensors = quantize(network, make_batches(samples, recipe.batch_tokens, random), frozen)
    save_weights({name: tensor.numpy() for name, tensor in tensors.items()}, folder / files.WEIGHTS)
    manifest.save(folder)

    trials = run_trials(
        Model(folder, "cpu"), calibration_pairs(corpus.validation, corpus.mistakes, random)
    )
    calibration = calibrate(trials, manifest.calibration, recipe.scorer_pull)
    manifest = replace(manifest, calibration=calibration)
    manifest.save(folder)
    points = curve(trials)
    (folder / files.CARD).write_text(
        model_card(recipe, manifest, progress, points), encoding="utf-8"
    )
    record = {"losses": progress.history, "curve": [point._asdict() for point in points]}
    (folder / files.RECORD).write_text(json.dumps(record) + "\n", encoding="utf-8")
