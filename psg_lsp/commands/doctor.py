"""`psg-lsp doctor`: versions, device, model, and the configuration in force."""

import json
import platform
import sys
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from psg_lsp import __version__
from psg_lsp.errors import PsgError, install_line
from psg_lsp.model.backend import may_have_gpu
from psg_lsp.project import DICTIONARY, Table, configure, lists_folder, user_folder
from psg_lsp.prose.formats import find_format


def doctor(path: Path, flags: Table) -> int:
    def show(name: str, value: object) -> None:
        print(f"{name + ':':<20}{value}")

    if not path.exists():
        raise PsgError(f"{path}: No such file or directory")
    show("psg", __version__)
    show("python", f"{platform.python_version()} ({sys.executable})")
    for package in ("onnxruntime", "pygls", "torch"):
        show(package, version(package) if find_spec(package) else "not installed")

    config = configure(path / "any" if path.is_dir() else path, find_format(path.name), {}, flags)
    show("configuration", config.file or "none; the defaults hold")
    for name, value in vars(config.settings).items():
        show(f"  {name}", json.dumps(value or ("bundled" if name == "model" else [])))
    if config.excluded:
        show("excluded", path)
    show("project dictionary", lists_folder(config.root) / DICTIONARY)
    show("user dictionary", user_folder() / DICTIONARY)

    model = config.engine().model
    show("model", f"{model.folder} ({model.manifest.language}, format {model.manifest.format})")
    show("device", model.backend.device)
    if may_have_gpu() and not find_spec("torch"):
        print(f"\nThis machine seems to have a GPU. To use it:\n  {install_line('gpu')}")
    return 0
