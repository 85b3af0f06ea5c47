"""Writes a trained network as a model folder: weights, graphs, calibration and card."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import torch

from psg_lsp.model import folder as files
from psg_lsp.model.folder import FORMAT, Calibration, Manifest
from psg_lsp.model.model import Model
from psg_lsp.model.network import Network
from psg_lsp.model.rewriter import Rewriter
from psg_lsp.model.tokenizer import Tokenizer
from psg_lsp.model.torch_backend import AnyNetwork
from psg_lsp.model.weights import load_weights, save_weights
from trainer.batches import label_all, make_batches
from trainer.calibrate import calibrate, calibrate_rewriter, calibration_pairs, run_trials
from trainer.card import model_card
from trainer.corpus import Corpus
from trainer.loop import Progress, frozen_prefixes
from trainer.quantize import quantize
from trainer.recipe import Recipe
from trainer.start import Start


def write_model(
    folder: Path,
    network: AnyNetwork,
    tokenizer: Tokenizer,
    start: Start,
    corpus: Corpus,
    recipe: Recipe,
    progress: Progress,
) -> None:
    print("Writing the weights and calibrating.")
    random = Random(recipe.seed)
    shutil.copyfile(tokenizer.path, folder / tokenizer.path.name)
    if isinstance(network, Network):
        corpus.lexicon.save(folder / files.LEXICON)
        tensors = _rounded(network, tokenizer, start, corpus, recipe)
    else:
        tensors = network.cpu().state_dict()
    save_weights({name: tensor.numpy() for name, tensor in tensors.items()}, folder / files.WEIGHTS)
    manifest = Manifest(network.shape, Calibration(), _graphs(network, start, folder))
    manifest = replace(manifest, language=recipe.language)
    manifest.save(folder)

    if isinstance(network, Network):
        pairs = calibration_pairs(corpus.validation, corpus.mistakes, random)
        before = start.manifest.calibration if start.manifest else Calibration()
        trials = run_trials(Model(folder, "cpu"), pairs)
        calibration, points = calibrate(trials, before, recipe)
    else:
        calibration, points = calibrate_rewriter(
            Rewriter(folder, "cpu"), corpus.validation, recipe, random
        )
    manifest = replace(manifest, calibration=calibration)
    manifest.save(folder)
    card = model_card(recipe, manifest, progress, points)
    (folder / files.CARD).write_text(card, encoding="utf-8")
    record = {"losses": progress.history, "curve": [point._asdict() for point in points]}
    (folder / files.RECORD).write_text(json.dumps(record) + "\n", encoding="utf-8")


def _rounded(
    network: Network, tokenizer: Tokenizer, start: Start, corpus: Corpus, recipe: Recipe
) -> dict[str, torch.Tensor]:
    stored = load_weights(start.folder / files.WEIGHTS) if start.folder and start.manifest else {}
    prefixes = frozen_prefixes(recipe)
    frozen = {name: torch.from_numpy(t) for name, t in stored.items() if name.startswith(prefixes)}
    # Some 25 tokens a sentence: eight rows for each input of the widest layer.
    samples = label_all(corpus.draw(network.shape.feed_forward // 3, 1), tokenizer, network.shape)
    return quantize(network, make_batches(samples, recipe, Random(recipe.seed)), frozen)


def _graphs(network: AnyNetwork, start: Start, folder: Path) -> dict[str, list[str]]:
    """Exporting is slow, so the graphs of a like model are copied."""
    like = start.manifest
    if not (start.folder and like and (like.shape, like.format) == (network.shape, FORMAT)):
        from trainer.export import export_graphs

        return export_graphs(network.shape, folder)
    for stage in like.graph_weights:
        shutil.copyfile(start.folder / f"{stage}.onnx", folder / f"{stage}.onnx")
    return like.graph_weights
