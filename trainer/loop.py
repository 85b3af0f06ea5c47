"""The training loop: a time budget, a schedule over it, and checkpoints to resume from."""

import re
import time
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random

import torch
from torch import nn
from tqdm import tqdm

from psg_lsp.model.network import Network
from psg_lsp.model.tokenizer import Tokenizer
from trainer.adapters import adapted
from trainer.batches import Batch, label_all, make_batches
from trainer.corpus import Corpus
from trainer.loss import WEIGHTS, JointLoss
from trainer.precision import mixed_precision
from trainer.recipe import Recipe
from trainer.team import Team

_WARM_UP, _COOL_DOWN = 0.02, 0.6  # Shares of the run.
_TOKENS_A_SENTENCE = 25
_BAR = "training {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


@dataclass
class Progress:
    seconds: float = 0
    sentences: int = 0
    tokens: int = 0
    drawn: list[int] = field(default_factory=list)
    history: list[dict[str, float]] = field(default_factory=list)  # Mean losses a token, by pool.


def frozen_prefixes(recipe: Recipe) -> tuple[str, ...]:
    """How the names of the tensors that do not learn begin."""
    layers = (f"layers.{index}." for index in range(recipe.frozen_layers))
    return ("tokens.", "positions.", "input_norm.", *layers)


def train(
    network: Network,
    tokenizer: Tokenizer,
    corpus: Corpus,
    recipe: Recipe,
    checkpoint: Path,
    team: Team,
) -> Progress:
    """Train `network` in place until the recipe's minutes, or its epochs, are spent."""
    for name, parameter in network.to(team.device).named_parameters():
        parameter.requires_grad_(not name.startswith(frozen_prefixes(recipe)))
    with adapted(network, recipe.adapter_rank):
        return _train(network, tokenizer, corpus, recipe, checkpoint, team)


def _train(
    network: Network,
    tokenizer: Tokenizer,
    corpus: Corpus,
    recipe: Recipe,
    checkpoint: Path,
    team: Team,
) -> Progress:
    loss = JointLoss(network, recipe.teacher, recipe.overlooked)
    optimizer = _optimizer(network, recipe)
    progress = _resume(checkpoint, network, optimizer, team)
    corpus.drawn = progress.drawn = progress.drawn or corpus.drawn
    model = team.wrap(loss)
    budget, most = recipe.minutes * 60, corpus.draws_for(recipe.epochs)

    def done() -> float:
        return min(max(progress.seconds / budget, progress.sentences / most), 1)

    saved_at = progress.seconds
    with tqdm(
        total=1, initial=done(), bar_format=_BAR, disable=not team.leads, mininterval=1
    ) as bar:
        while done() < 1:
            # Sentences are drawn, sorted by length and checkpointed a pool at a time.
            count = (
                (50 if budget > 900 else 12) * team.size * recipe.batch_tokens // _TOKENS_A_SENTENCE
            )
            examples = label_all(corpus.draw(count + 1, done()), tokenizer, network.shape.positions)
            batches = make_batches(examples, recipe.batch_tokens, Random(progress.tokens))
            totals: Counter[str] = Counter()
            for first in range(0, len(batches), team.size):
                began = time.monotonic()
                turn = [batches[(first + rank) % len(batches)] for rank in range(team.size)]
                _set_rate(optimizer, recipe, done())
                batch = turn[team.rank].to(team.device)
                totals.update(_step(model, optimizer, batch, recipe), tokens=batch.ids.numel())
                progress.seconds += team.share(time.monotonic() - began)
                progress.sentences += sum(len(batch.ids) for batch in turn)
                progress.tokens += sum(batch.ids.numel() for batch in turn)
                bar.update(done() - bar.n)
                if done() == 1:
                    break
            means = {name: totals[name] / totals["tokens"] for name in WEIGHTS}
            progress.history.append({"sentences": progress.sentences, **means})
            bar.set_postfix(progress.history[-1], refresh=False)
            if team.leads and (done() == 1 or progress.seconds >= saved_at + min(120, budget / 6)):
                saved_at = progress.seconds
                _save(checkpoint, network, optimizer, progress)
    return progress


def _optimizer(network: Network, recipe: Recipe) -> torch.optim.Optimizer:
    pretrained = re.compile(r"layers\.(?!.*adapter)|decoder\.(?:transform|bias)")
    learning = [(name, p) for name, p in network.named_parameters() if p.requires_grad]
    groups = [
        {"params": [p for name, p in learning if bool(pretrained.match(name)) == old]}
        for old in (True, False)
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), eps=1e-6, weight_decay=0.01, fused=True)


def _set_rate(optimizer: torch.optim.Optimizer, recipe: Recipe, done: float) -> None:
    rate = recipe.learning_rate * min(1, 0.02 + done / _WARM_UP, (1 - done) / _COOL_DOWN)
    for group, factor in zip(optimizer.param_groups, (1, recipe.new_layer_factor), strict=True):
        group["lr"] = rate * factor


def _step(
    model: nn.Module, optimizer: torch.optim.Optimizer, batch: Batch, recipe: Recipe
) -> dict[str, float]:
    with mixed_precision(batch.ids.device):
        found = model(batch)
    joint = torch.stack([WEIGHTS[name] * loss for name, loss in found.items()]).sum()
    (joint / recipe.batch_tokens).backward()
    nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    optimizer.zero_grad()
    return {name: loss.item() for name, loss in found.items()}


def _resume(path: Path, network: Network, optimizer: torch.optim.Optimizer, team: Team) -> Progress:
    found = team.leads and path.exists()
    saved = team.share(torch.load(path, map_location="cpu", weights_only=True) if found else None)
    if saved is None:
        return Progress()
    network.load_state_dict(saved["network"], strict=False)
    optimizer.load_state_dict(saved["optimizer"])
    if team.leads:
        tqdm.write(f"Resuming after {saved['progress']['sentences']:,} sentences.")
    return Progress(**saved["progress"])


def _save(
    path: Path, network: Network, optimizer: torch.optim.Optimizer, progress: Progress
) -> None:
    learning = {name: p.data for name, p in network.named_parameters() if p.requires_grad}
    content = {"network": learning, "optimizer": optimizer.state_dict()}
    partial = path.with_suffix(".partial")
    torch.save({**content, "progress": asdict(progress)}, partial)
    partial.replace(path)
