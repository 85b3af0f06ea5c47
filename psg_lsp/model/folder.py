"""A model folder: its manifest, its files, and finding one by path or hub name."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

import cattrs

from psg_lsp.errors import PsgError
from psg_lsp.model.shape import AnyShape, Shape
from psg_lsp.model.tokenizer import PieceTokenizer, Tokenizer, WordTokenizer

BUNDLED = Path(__file__).parent.parent / "bundled"
# In format 2, `step.onnx` takes the token table as one input. Format 1 also has no recurrent
# networks, shorthand or screen, and scores the whole vocabulary.
FORMAT = 3
MANIFEST, WEIGHTS, TOKENIZER = "manifest.json", "weights.safetensors", "tokenizer.json"
PIECES, LEXICON, CARD = "tokenizer.model", "lexicon.json", "README.md"
RECORD = "training.json"  # The losses and the precision-recall curve. Only reports read it.
_STAGES = ("lower", "upper", "start", "encode", "step")  # `<stage>.onnx` is a graph, no weights.
PATTERNS = [MANIFEST, WEIGHTS, TOKENIZER, PIECES, LEXICON, CARD, *(f"{s}.onnx" for s in _STAGES)]


@dataclass(frozen=True)
class Calibration:
    """What a model's validation data decided. The defaults are those of no data at all."""

    exit_below: float = 0  # A sentence is done if the early head's worst word scores under this.
    thresholds: dict[str, float] = field(default_factory=dict)  # By sensitivity.
    scorer: dict[str, float] = field(default_factory=dict)  # The weight of each feature of a fix.
    screen: dict[str, float] = field(default_factory=dict)  # The same, before it is verified.


@dataclass(frozen=True)
class Manifest:
    shape: AnyShape
    calibration: Calibration = field(default_factory=Calibration)
    graph_weights: dict[str, list[str]] = field(default_factory=dict)  # The tensors of each stage.
    language: str = "en"
    format: int = FORMAT

    def save(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self), indent=1) + "\n", encoding="utf-8")


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise PsgError(f"{folder}: not a model folder: it has no {MANIFEST}")
    with reading(folder / MANIFEST):
        table = json.loads((folder / MANIFEST).read_bytes())
        if table["format"] > FORMAT:
            raise PsgError(
                f"{folder}: the model has format {table['format']}, and this psg reads up to "
                f"{FORMAT}. Upgrade psg."
            )
        return cattrs.structure(table, Manifest)


def load_tokenizer(folder: Path, shape: AnyShape) -> Tokenizer:
    by_word = isinstance(shape, Shape)
    with reading(path := folder / (TOKENIZER if by_word else PIECES)):
        return WordTokenizer(path) if by_word else PieceTokenizer(path)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever a library raises over one of a model's files into one message."""
    try:
        yield
    except PsgError:
        raise
    except Exception as error:
        state = "damaged" if path.exists() else "missing"
        raise PsgError(
            f"{path.parent}: broken model folder: {path.name} is {state}. "
            "Copy, install or train the model again."
        ) from error


def find_model(name: str | None, files: list[str] = PATTERNS, *, download: bool = True) -> Path:
    """The bundled model, a folder, or a model of the hub, which is downloaded on first use."""
    if name in (None, "bundled"):
        return BUNDLED
    folder = Path(str(name)).expanduser()
    if folder.is_dir():
        return folder
    # A slip in a local path must not go out to the hub.
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", str(name)) or folder.parent.exists():
        raise PsgError(f"{name}: no such model folder")
    from huggingface_hub import snapshot_download

    try:
        return Path(
            snapshot_download(str(name), allow_patterns=files, local_files_only=not download)
        )
    except Exception as error:
        why = (
            "the model hub did not supply it"
            if download
            else f"a project's settings start no download. "
            f"To fetch it: psg-lsp doctor --model {name}"
        )
        raise PsgError(f"{name}: no such model folder, and {why}") from error
