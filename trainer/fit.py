"""`psg-train fit`: from a recipe to a model folder."""

import shutil
from dataclasses import replace
from hashlib import file_digest, sha256
from pathlib import Path

import torch
from platformdirs import user_cache_path
from safetensors.torch import save_file

from psg_lsp.errors import PsgError
from trainer.corpus import Corpus
from trainer.files import Pair
from trainer.finish import write_model
from trainer.loop import train
from trainer.output import require_free, staged
from trainer.recipe import Recipe
from trainer.start import Start, find_start, open_start
from trainer.team import Team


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
    start = find_start(recipe)
    key = _run_key(recipe, data, start)
    folder = work or user_cache_path("psg", appauthor=False) / "runs" / key
    folder = folder if team.leads else folder.with_name(f"{folder.name}-{team.rank}")
    _claim(folder, key)

    corpus = Corpus(recipe, data, folder, start.lexicon)
    network, tokenizer = open_start(start, recipe, corpus, folder)
    progress = train(network, tokenizer, corpus, recipe, folder / "checkpoint.pt", team)
    if team.leads:
        if work:  # To measure what rounding costs.
            save_file(network.state_dict(), work / "unrounded.safetensors")
        with staged(output, force=force, folder=True) as draft:
            write_model(draft, network, tokenizer, start, corpus, recipe, progress)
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
