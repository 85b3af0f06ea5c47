import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PLUGIN = Path(__file__).parents[2] / "editors" / "nvim"


@pytest.mark.skipif(
    not shutil.which("nvim") and not os.environ.get("CI"), reason="needs Neovim 0.11"
)
def test_in_headless_neovim(tmp_path):
    document = tmp_path / "my notes.md"
    lines = ["Café 😀: we will recieve it.", "", "It is definately here.", "", "She have a cat."]
    document.write_text("\n".join(lines) + "\n", encoding="utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = Path(__file__).with_name("nvim.lua")
    done = subprocess.run(
        ["nvim", "--clean", "--headless", "--cmd", f"set rtp+={PLUGIN}", "-l", script, document],
        env=os.environ | {"PATH": path},
        capture_output=True,
        timeout=300,
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stderr.decode()
    expected = "Café 😀: we will receive it.\n\nIt is definitely here.\n\nShe has a cat.\n"
    assert document.read_text(encoding="utf-8") == expected
