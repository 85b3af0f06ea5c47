"""Hostile input and a hostile machine, under a cap on memory and CPU time."""

import os
import subprocess
import sys

import pytest

from tests.helpers import psg_lsp

resource = pytest.importorskip("resource")
SLIP = "We will recieve it.\n"


def capped(**more):
    def cap():
        for name, limit in {"DATA": 2 * 10**9, "CPU": 100, **more}.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (limit, limit))

    return {"preexec_fn": cap}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"It is long. " * 850_000, "the limit is 4,000,000 characters"),
        (b"a" * 17_000_000, "the limit is 16,000,000 bytes"),
        (bytes(range(128)) * 99, "not text"),
        (bytes(range(255, 0, -1)), "not UTF-8"),
    ],
    ids=["10 MB", "17 MB", "NUL bytes", "binary"],
)
def test_what_is_past_a_limit_is_refused_and_left_alone(tmp_path, content, message):
    (file := tmp_path / "a.md").write_bytes(content)
    done = psg_lsp("fix", file, **capped())
    assert done.returncode == 2
    assert message in done.stderr.decode()
    assert file.read_bytes() == content


def test_strange_documents_are_read_through(tmp_path):
    documents = {
        "no full stop.txt": "and then we went on " * 5000 + "\n\n",
        "one word.txt": "a" * 100_000 + "\n\n",
        "nested.md": "> " * 5000 + "a\n\n" + "[" * 5000 + "a" + "]" * 5000 + "\n\n",
        "nested.tex": "\\emph{" * 5000 + "a" + "}" * 5000 + "\n\n",
        "nested.typ": "#emph[" * 5000 + "a" + "]" * 5000 + "\n\n",
        "nested.html": "<div><b>" * 5000 + "<p>",
        "unfinished tags.html": '"<c\n' * 100_000 + "<p>",
        "nested.py": "[" * 100_000 + "\n# ",
        "right to left.md": "שלום עולם, מה שלומך היום? \u202eمرحبا بالعالم.\n\n",
        "unknown language.md": "Hii ni sentensi fupi ambayo haina makosa yoyote.\n\n",
    }
    for name, text in documents.items():
        (tmp_path / name).write_text(text + SLIP, encoding="utf-8")
    assert psg_lsp("fix", tmp_path, **capped()).returncode == 0
    for name, text in documents.items():
        fixed = (tmp_path / name).read_text(encoding="utf-8")
        assert fixed == text + SLIP.replace("recieve", "receive"), name


def test_a_home_that_cannot_be_written_is_no_hindrance(tmp_path):
    (tmp_path / "file").touch()  # Not even root can make a folder under a file.
    home = {name: str(tmp_path / "file") for name in os.environ if name.startswith(("HOME", "XDG"))}
    done = psg_lsp("fix", "-", stdin=SLIP.encode(), env=os.environ | home)
    assert (done.stdout, done.stderr) == (b"We will receive it.\n", b"")


def test_a_write_that_runs_out_of_room_leaves_the_file_whole(tmp_path):
    (file := tmp_path / "a.md").write_text(SLIP)
    done = psg_lsp("fix", file, **capped(FSIZE=5))
    assert (done.returncode, file.read_text()) == (2, SLIP)
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize("moment", ["os.chown", "os.rename"])
def test_a_kill_during_fix_leaves_the_file_whole(tmp_path, moment):
    (file := tmp_path / "a.md").write_text(SLIP)
    program = (
        "import os, sys; from psg_lsp.cli import main;"
        "sys.addaudithook(lambda event, _: event == sys.argv[1] and os.kill(os.getpid(), 9));"
        "main(['fix', sys.argv[2]])"
    )
    assert subprocess.run([sys.executable, "-B", "-c", program, moment, file]).returncode == -9
    assert file.read_text() == SLIP


def test_a_word_that_recurs_costs_no_more_each_time():
    messages = "".join(f"see u at {number} tomorrw\n" for number in range(100, 140))
    done = psg_lsp("normalize", stdin=messages.encode(), **capped())
    assert done.stdout.decode().count("tomorrow") == 40
