"""A recipe: everything that decides a training run, in one TOML file."""

import math
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import cattrs

from psg_lsp.errors import PsgError
from psg_lsp.model.shape import RecurrentShape

RECIPES = Path(__file__).parent / "recipes"


@dataclass(frozen=True)
class Source:
    path: str
    weight: float = 1
    final_weight: float | None = None  # The weight moves to this over the run.
    corrections_only: bool = False  # For pairs: set aside edits of style and content.
    informal: bool = False  # For prose: recast it as messages, which teaches `normalize`.
    technical: bool = False  # For prose: where its words occur, a fix needs more evidence.
    unchanged: float | None = None  # For prose: in place of the recipe's share.

    def weight_at(self, progress: float) -> float:
        final = self.weight if self.final_weight is None else self.final_weight
        return self.weight + (final - self.weight) * progress


@dataclass(frozen=True)
class Recipe:
    minutes: float
    start: str = ""  # "bundled", a model folder, or a RoBERTa: its folder or its hub name.
    network: RecurrentShape | None = None  # One of the papers', which needs no start.
    language: str = "en"
    steps: int | None = None  # Stop sooner, after this many batches.
    epochs: float | None = None  # Stop sooner, once the changed pairs were seen this often.
    seed: int = 1
    batch_tokens: int = 1280
    batch_sentences: int | None = None  # In place of `batch_tokens`.
    optimizer: Literal["adamw", "adam", "sgd"] = "adamw"
    learning_rate: float = 8e-5
    decay: float = 0  # The rate's factor every 100 steps. With 0, it warms up and falls to zero.
    clip: float = 1  # The largest norm of a gradient.
    weighting: Literal["fixed", "learned", "uncertainty"] = "fixed"  # Of a recurrent tag head.
    tag_weight: float = 1
    new_layer_factor: float = 8  # Heads, decoder and adapters learn this many times faster.
    frozen_layers: int = 3
    adapter_rank: int = 0  # Above 0, the encoder learns through adapters, twice as fast on a CPU.
    overlooked: float = 0  # The share of its sentences' mistakes that a real pair leaves unfixed.
    unchanged: float = 0.25  # The share of prose that gets no mistake.
    constructions: float = 0  # The share of prose that is sought out for a hard construction.
    own_prose: float = 0  # The weight of the pairs' correct sentences, used as prose.
    teacher: float = 0  # On prose, the share of each label that the starting model supplies.
    house_style: bool = False  # Whether repeated substitutions pass the guards.
    pairs: list[Source] = field(default_factory=list)
    prose: list[Source] = field(default_factory=list)
    misspellings: list[str] = field(default_factory=list)
    validation_pairs: list[Source] = field(default_factory=list)
    validation_prose: list[str] = field(default_factory=list)
    held_out: list[str] = field(default_factory=list)  # Their sentences are never used.
    scorer_pull: float = 2  # How firmly the scorer is held to the starting model's.
    false_alarms: float = math.inf  # The most unchanged validation sentences to flag, as a share.
    card: str = ""  # Markdown for the model card.

    def __post_init__(self) -> None:
        if not self.start and not self.network:
            raise PsgError("a recipe needs a start or a network")
        for name in "minutes epochs steps batch_tokens batch_sentences learning_rate clip".split():
            if (value := getattr(self, name)) is not None and not value > 0:
                raise PsgError(f"{name} must be above 0")


def load_recipe(name: str, settings: Sequence[str] = ()) -> Recipe:
    """Each of `settings` is a line of TOML, which overrides the file."""
    try:
        table = _table(name)
        for line in settings:
            table = _merged(table, tomllib.loads(line))
        return cattrs.Converter(forbid_extra_keys=True).structure(table, Recipe)
    except cattrs.BaseValidationError as error:
        raise PsgError(f"{name}: {'; '.join(cattrs.transform_error(error))}") from None
    except (OSError, ValueError, RecursionError) as error:
        raise PsgError(f"{name}: {error}") from None


def _table(name: str) -> dict[str, Any]:
    named = {path.stem: path for path in RECIPES.glob("*.toml")}
    path = named.get(name, Path(name))
    if not path.is_file():
        raise PsgError(
            f"{name}: no such recipe file; the named recipes are {', '.join(sorted(named))}"
        )
    table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    return _merged(_table(str(table.pop("extends"))), table) if "extends" in table else table


def _merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    both = (key for key in over if isinstance(over[key], dict) and isinstance(base.get(key), dict))
    return base | over | {key: base[key] | over[key] for key in both}
