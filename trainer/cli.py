"""The `psg-train` command. Each subcommand imports only what it runs."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from psg_lsp import __version__
from psg_lsp.errors import PsgError, require_extra, run_command
from psg_lsp.settings import CHOICES

if TYPE_CHECKING:
    from trainer.logs.revision import Filters
    from trainer.recipe import Recipe


def _parser() -> argparse.ArgumentParser:
    output = argparse.ArgumentParser(add_help=False)
    output.add_argument("-o", "--output", type=Path, required=True)
    output.add_argument("--force", action="store_true", help="replace the output if it exists")

    logs = argparse.ArgumentParser(add_help=False)
    logs.add_argument("sources", nargs="+", type=Path, metavar="SOURCE")
    logs.add_argument("--path", action="append", default=[], help="a pattern as in .gitignore")
    logs.add_argument("--since", metavar="DATE", help="the first day, as 2024-01-31")
    logs.add_argument("--until", metavar="DATE", help="the last day")
    logs.add_argument("--author", metavar="REGEX", help="only revisions by these authors")
    logs.add_argument("--message", metavar="REGEX", help="only revisions with such a message")

    running = argparse.ArgumentParser(add_help=False)
    running.add_argument("--device", choices=CHOICES["device"], default="auto")

    training = argparse.ArgumentParser(add_help=False, parents=[output, running])
    training.add_argument("--recipe", default="tune", metavar="NAME_OR_FILE", help="default: tune")
    training.add_argument("--start", metavar="MODEL", help="start here, not where the recipe says")
    training.add_argument("--minutes", type=float, metavar="N", help="the time budget for training")
    training.add_argument("--seed", type=int)
    training.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="override the recipe"
    )
    training.add_argument(
        "--data", type=Path, default=Path(), help="where the recipe's paths start"
    )
    training.add_argument("--work", type=Path, help="a folder for checkpoints, which is then kept")

    report = argparse.ArgumentParser(add_help=False)
    report.add_argument("--report", type=Path, metavar="HTML", help="also write a report page")

    parser = argparse.ArgumentParser(
        "psg-train", description="Builds psg models from revision logs."
    )
    parser.add_argument("--version", action="version", version=f"psg-train {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    command = commands.add_parser("mine", parents=[logs, output], help="revision logs to pairs")
    command.set_defaults(run=_mine)
    command = commands.add_parser("fit", parents=[training], help="train a model")
    command.add_argument("pairs", nargs="*", type=Path, metavar="PAIRS")
    command.set_defaults(run=_fit)
    command = commands.add_parser("eval", parents=[running, report], help="score a model")
    command.add_argument("model", metavar="MODEL", help='a folder, a hub name, or "bundled"')
    command.add_argument("pairs", type=Path, metavar="PAIRS")
    command.add_argument("--sensitivity", choices=CHOICES["sensitivity"], default="normal")
    command.add_argument(
        "--rewrite", action="store_true", help="score what normalize writes, not the suggestions"
    )
    command.add_argument(
        "--unigrams",
        type=Path,
        metavar="PAIRS",
        help="compare with baselines that learn from these",
    )
    command.add_argument("--json", action="store_true", help="print JSON, not a table")
    command.set_defaults(run=_eval)
    command = commands.add_parser(
        "learn", parents=[logs, training, report], help="mine, fine-tune and compare, in one step"
    )
    command.set_defaults(run=_learn)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)

    def run() -> int:
        require_extra("train", "torch", "mwparserfromhell", "onnxscript", "sacrebleu")
        arguments.run(arguments)
        return 0

    return run_command("psg-train", run)


def _recipe(arguments: argparse.Namespace, pairs: list[Path]) -> "Recipe":
    from trainer.recipe import Source, load_recipe

    recipe = load_recipe(arguments.recipe, arguments.set)
    given = {name: getattr(arguments, name) for name in ("start", "minutes", "seed")}
    # The files share one unit of weight by size, so that their pairs come up about equally often.
    sizes = [path.stat().st_size + 1 if path.exists() else 1 for path in pairs]
    sources = [Source(str(p.absolute()), n / sum(sizes)) for p, n in zip(pairs, sizes, strict=True)]
    changes = {name: value for name, value in given.items() if value is not None}
    return replace(recipe, pairs=recipe.pairs + sources, **changes)


def _filters(arguments: argparse.Namespace) -> "Filters":
    from trainer.logs.revision import Filters

    a = arguments
    return Filters.parse(a.path, a.since, a.until, a.author, a.message)


def _mine(arguments: argparse.Namespace) -> None:
    from trainer.mine import mine

    mine(arguments.sources, _filters(arguments), arguments.output, force=arguments.force)


def _fit(arguments: argparse.Namespace) -> None:
    recipe = _recipe(arguments, arguments.pairs)
    from trainer.fit import fit
    from trainer.team import join

    with join(arguments.device) as team:
        fit(
            recipe,
            arguments.data,
            arguments.output,
            team,
            work=arguments.work,
            force=arguments.force,
        )
    if team.leads:
        print(f"Wrote {arguments.output}.")


def _eval(arguments: argparse.Namespace) -> None:
    from psg_lsp.proofread.engine import Mode
    from trainer.evaluate import evaluate_file

    a = arguments
    mode = Mode(a.sensitivity, normalize=a.rewrite)
    evaluate_file(a.model, a.pairs, a.device, mode, a.report, a.unigrams, as_json=a.json)


def _learn(arguments: argparse.Namespace) -> None:
    from tempfile import TemporaryDirectory

    from trainer.compare import compare
    from trainer.fit import fit
    from trainer.mine import mine
    from trainer.output import require_free
    from trainer.team import join

    a = arguments
    require_free(a.output, force=a.force, folder=True)
    if not _recipe(a, []).start:  # A bad recipe shows now, not after the mining.
        raise PsgError("learn needs a model to start from. Give --start, or use mine and fit.")
    with TemporaryDirectory(prefix="psg-") as scratch, join(a.device) as team:
        pairs = Path(scratch, "pairs.jsonl")
        mine(a.sources, _filters(a), pairs, force=False, quiet=not team.leads)
        recipe = _recipe(a, [pairs])
        validation = fit(recipe, a.data, a.output, team, work=a.work, force=a.force)
    if team.leads:
        compare(recipe.start, a.output, validation, a.device, a.report)
