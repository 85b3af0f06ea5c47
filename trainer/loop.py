"""The training loop: a time budget, a schedule over it, and checkpoints to resume from."""

import math
import re
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random

import torch
from torch import nn
from tqdm import tqdm

from psg_lsp.errors import PsgError
from psg_lsp.model.network import Network
from psg_lsp.model.tokenizer import Tokenizer
from psg_lsp.model.torch_backend import AnyNetwork
from trainer.adapters import adapted
from trainer.batches import Batch, label_all, make_batches
from trainer.corpus import Corpus
from trainer.loss import JointLoss
from trainer.precision import mixed_precision
from trainer.recipe import Recipe
from trainer.recurrent_loss import RecurrentLoss
from trainer.team import Team

_WARM_UP, _COOL_DOWN = 0.02, 0.6  # Shares of the run.
_TOKENS_A_SENTENCE = 25
_PRETRAINED = re.compile(r"layers\.(?!.*adapter)|decoder\.(?:transform|bias)")
_Parameters = dict[str, nn.Parameter]
_BAR = "training {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


@dataclass
class Progress:
    seconds: float = 0
    steps: int = 0
    sentences: int = 0
    tokens: int = 0
    drawn: list[int] = field(default_factory=list)
    history: list[dict[str, float]] = field(default_factory=list)  # Mean losses a token, by pool.


def frozen_prefixes(recipe: Recipe) -> tuple[str, ...]:
    """How the names of the tensors that do not learn begin."""
    layers = (f"layers.{index}." for index in range(recipe.frozen_layers))
    return ("tokens.", "positions.", "input_norm.", *layers)


def train(
    network: AnyNetwork,
    tokenizer: Tokenizer,
    corpus: Corpus,
    recipe: Recipe,
    checkpoint: Path,
    team: Team,
) -> Progress:
    """Train `network` in place until the recipe's minutes, steps or epochs are spent."""
    if isinstance(network, Network) and recipe.frozen_layers >= network.shape.exit_layer:
        raise PsgError("frozen_layers must leave a layer below the early exit free to learn")
    for name, parameter in network.to(team.device).named_parameters():
        parameter.requires_grad_(not name.startswith(frozen_prefixes(recipe)))

    def batches(done: float, seed: int) -> list[Batch]:
        # Sentences are drawn, sorted by length and checkpointed a pool at a time.
        sentences = recipe.batch_sentences or recipe.batch_tokens / _TOKENS_A_SENTENCE
        count = int((50 if recipe.minutes > 15 else 12) * team.size * sentences) or 1
        examples = label_all(corpus.draw(count, done), tokenizer, network.shape)
        return make_batches(examples, recipe, Random(seed))

    with adapted(network, recipe.adapter_rank):
        loss = (
            JointLoss(network, recipe)
            if isinstance(network, Network)
            else RecurrentLoss(network, recipe)
        )
        return _train(loss, batches, corpus, recipe, checkpoint, team)


def _train(
    loss: nn.Module,
    draw: Callable[[float, int], list[Batch]],
    corpus: Corpus,
    recipe: Recipe,
    checkpoint: Path,
    team: Team,
) -> Progress:
    learning = {
        name.removeprefix("network."): parameter
        for name, parameter in loss.named_parameters()
        if parameter.requires_grad
    }
    optimizer = _optimizer(learning, recipe)
    progress = _resume(checkpoint, learning, optimizer, team)
    corpus.drawn = progress.drawn = progress.drawn or corpus.drawn
    model = team.wrap(loss)
    budget, most = recipe.minutes * 60, corpus.draws_for(recipe.epochs)

    def done() -> float:
        steps = progress.steps / (recipe.steps or math.inf)
        return min(max(progress.seconds / budget, progress.sentences / most, steps), 1)

    saved_at = progress.seconds
    with tqdm(
        total=1, initial=done(), bar_format=_BAR, disable=not team.leads, mininterval=1
    ) as bar:
        while done() < 1:
            batches = draw(done(), progress.tokens)
            totals: Counter[str] = Counter()
            for first in range(0, len(batches), team.size):
                began = time.monotonic()
                turn = [batches[(first + rank) % len(batches)] for rank in range(team.size)]
                _set_rate(optimizer, recipe, done(), progress.steps)
                batch = turn[team.rank].to(team.device)
                totals.update(_step(model, optimizer, batch, recipe), tokens=batch.ids.numel())
                progress.seconds += team.share(time.monotonic() - began)
                progress.steps += 1
                progress.sentences += sum(len(batch.ids) for batch in turn)
                progress.tokens += sum(batch.ids.numel() for batch in turn)
                bar.update(done() - bar.n)
                if done() == 1:
                    break
            tokens = totals.pop("tokens")
            means = {name: round(total / tokens, 5) for name, total in totals.items()}
            progress.history.append({"sentences": progress.sentences, **means})
            bar.set_postfix(progress.history[-1], refresh=False)
            if team.leads and (done() == 1 or progress.seconds >= saved_at + min(120, budget / 6)):
                saved_at = progress.seconds
                _save(checkpoint, learning, optimizer, progress)
    return progress


def _optimizer(learning: _Parameters, recipe: Recipe) -> torch.optim.Optimizer:
    if recipe.network:
        groups = [{"params": list(learning.values())}]
    else:
        groups = [
            {"params": [p for name, p in learning.items() if bool(_PRETRAINED.match(name)) == old]}
            for old in (True, False)
        ]
    if recipe.optimizer == "sgd":
        return torch.optim.SGD(groups)
    if recipe.optimizer == "adam":
        return torch.optim.Adam(groups, fused=True)
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), eps=1e-6, weight_decay=0.01, fused=True)


def _set_rate(optimizer: torch.optim.Optimizer, recipe: Recipe, done: float, steps: int) -> None:
    scheduled = min(1, 0.02 + done / _WARM_UP, (1 - done) / _COOL_DOWN)
    rate = recipe.learning_rate * (recipe.decay ** (steps // 100) if recipe.decay else scheduled)
    for group, factor in zip(optimizer.param_groups, (1, recipe.new_layer_factor), strict=False):
        group["lr"] = rate * factor


def _step(
    model: nn.Module, optimizer: torch.optim.Optimizer, batch: Batch, recipe: Recipe
) -> dict[str, float]:
    with mixed_precision(batch.ids.device):
        loss, figures = model(batch)
    loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), recipe.clip)
    optimizer.step()
    optimizer.zero_grad()
    return {name: figure.item() for name, figure in figures.items()}


def _resume(
    path: Path, learning: _Parameters, optimizer: torch.optim.Optimizer, team: Team
) -> Progress:
    found = team.leads and path.exists()
    saved = team.share(torch.load(path, map_location="cpu", weights_only=True) if found else None)
    if saved is None:
        return Progress()
    for name, parameter in learning.items():
        parameter.data.copy_(saved["network"][name])
    optimizer.load_state_dict(saved["optimizer"])
    if team.leads:
        tqdm.write(f"Resuming after {saved['progress']['sentences']:,} sentences.")
    return Progress(**saved["progress"])


def _save(
    path: Path, learning: _Parameters, optimizer: torch.optim.Optimizer, progress: Progress
) -> None:
    tensors = {name: parameter.data for name, parameter in learning.items()}
    content = {"network": tensors, "optimizer": optimizer.state_dict()}
    partial = path.with_suffix(".partial")
    torch.save({**content, "progress": asdict(progress)}, partial)
    partial.replace(path)
