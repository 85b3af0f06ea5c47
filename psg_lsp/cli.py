"""The `psg-lsp` command. Each subcommand imports only what it runs."""

import argparse
import gc
from collections.abc import Sequence
from pathlib import Path

from psg_lsp import __version__
from psg_lsp.errors import run_command
from psg_lsp.settings import CHOICES

# A parse makes many objects and no cycles. At Python's own setting, the collector would make a
# long document's parse take half as long again.
COLLECT_EVERY = 30_000
_FLAGS = ("model", "device", "sensitivity", "dialect")


def _parser() -> argparse.ArgumentParser:
    # SUPPRESS lets these stand before or after the subcommand.
    common = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    common.add_argument("--model", help="a model folder or a model hub name (default: bundled)")
    for name, default in (("device", "auto"), ("sensitivity", "normal"), ("dialect", "any")):
        common.add_argument(f"--{name}", choices=CHOICES[name], help=f"default: {default}")
    formats = argparse.ArgumentParser(add_help=False)
    formats.add_argument("--language", help="the format, if the file's name does not show it")
    files = argparse.ArgumentParser(add_help=False, parents=[formats])
    files.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for stdin")
    files.add_argument(
        "--since", metavar="REV", help="only sentences that differ from this git revision"
    )

    parser = argparse.ArgumentParser(
        "psg-lsp", description="A neural proofreader.", parents=[common]
    )
    parser.add_argument("--version", action="version", version=f"psg-lsp {__version__}")
    parser.add_argument("--stdio", action="store_true", help="run the language server")
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)  # VS Code may add it.
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    check = commands.add_parser(
        "check", parents=[common, files], help="report suggestions; exit 0 none, 1 some, 2 error"
    )
    check.add_argument("--format", choices=("text", "json", "sarif", "github"), default="text")
    fix = commands.add_parser(
        "fix", parents=[common, files], help="make each suggestion's first fix"
    )
    fix.add_argument("--diff", action="store_true", help="show the changes and write nothing")
    normalize = commands.add_parser(
        "normalize", parents=[common, formats], help="print informal text as standard English"
    )
    normalize.add_argument("paths", nargs="*", default=["-"], metavar="PATH", help="default: stdin")
    doctor = commands.add_parser(
        "doctor", parents=[common], help="show versions, device and settings"
    )
    doctor.add_argument("path", nargs="?", type=Path, default=Path(), metavar="PATH")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    arguments = parser.parse_args(argv)
    if arguments.stdio == bool(arguments.command):
        parser.error("give either --stdio or a command")
    return run_command("psg-lsp", lambda: _run(arguments))


def _run(arguments: argparse.Namespace) -> int:
    flags = {name: value for name, value in vars(arguments).items() if name in _FLAGS}
    gc.set_threshold(COLLECT_EVERY)
    if arguments.stdio:
        gc.disable()  # The imports make many objects and no garbage.
        from psg_lsp.server.server import serve

        gc.freeze()
        gc.enable()
        return serve(flags)
    if arguments.command == "doctor":
        from psg_lsp.commands.doctor import doctor

        return doctor(arguments.path, flags)
    from psg_lsp.commands.run import Run

    if arguments.command == "normalize":
        from psg_lsp.commands.fix import print_normalized

        return print_normalized(Run(arguments.paths, flags, arguments.language, normalize=True))
    run = Run(arguments.paths, flags, arguments.language, arguments.since)
    if arguments.command == "check":
        from psg_lsp.commands.check import check

        return check(run, arguments.format)
    from psg_lsp.commands.fix import fix

    return fix(run, preview=arguments.diff)
