"""The error whose text is meant for the user, and how a command ends on it."""

import json
import os
import shlex
import sys
from collections.abc import Callable
from importlib.util import find_spec


class PsgError(Exception):
    """Bad input or a bad set-up. Commands print the message alone and exit with 2."""


def require_extra(extra: str, *modules: str) -> None:
    """Stop with the line that installs `extra` unless the modules are there."""
    if not all(map(find_spec, modules)):
        raise PsgError(f"this needs the {extra} extra. Install it with:\n  {install_line(extra)}")


def install_line(extra: str) -> str:
    """psg is on no package index, so the line names the place that this copy came from."""
    from importlib.metadata import distributions

    records = (found.read_text("direct_url.json") for found in distributions(name="psg"))
    origin = json.loads(next(filter(None, records), "{}"))
    url = ("git+" if "vcs_info" in origin else "") + origin.get("url", "")
    target = f"psg[{extra}] @ {url}" if url else f".[{extra}]"
    # An environment that uv made has no pip.
    python = [sys.executable, "-m", "pip", "install"]
    uv = ["uv", "pip", "install", "--python", sys.executable]
    return shlex.join([*(python if find_spec("pip") else uv), target])


def run_command(program: str, command: Callable[[], int]) -> int:
    try:
        status = command()
        if not sys.stdout.closed:
            sys.stdout.flush()
    except PsgError as error:
        print(f"{program}: {error}", file=sys.stderr)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or exit would fail again.
    except OSError as error:
        print(f"{program}: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    else:
        return status
    return 2
