import os
import subprocess
import sys

from tests.helpers import psg_lsp


def test_stdin_is_filtered():
    done = psg_lsp("fix", "-", stdin=b"She have recieved two letter from him.\n")
    assert (done.returncode, done.stdout) == (0, b"She has received two letters from him.\n")


def test_no_byte_outside_the_edits_changes(tmp_path):
    text = (
        "\ufeff---\r\nslug: teh\r\n---\r\n#  Notes \r\n\r\nWe will   *recieve* `recieve`\rtoday.\t"
    )
    (tmp_path / "a.md").write_bytes(text.encode())
    assert psg_lsp("fix", tmp_path).returncode == 0
    assert (tmp_path / "a.md").read_bytes() == text.replace("*recieve", "*receive").encode()


def test_the_diff_writes_nothing_and_applies(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"Fine.\r\n\r\nShe have a cat.")
    patch = psg_lsp("fix", "--diff", "a.txt", cwd=tmp_path).stdout
    assert (tmp_path / "a.txt").read_bytes().endswith(b"have a cat.")
    subprocess.run(
        ["git", "apply", "-p0"], input=patch, cwd=tmp_path, check=True, capture_output=True
    )
    assert (tmp_path / "a.txt").read_bytes() == b"Fine.\r\n\r\nShe has a cat."


def test_a_bad_file_gets_one_message_and_the_others_are_fixed(tmp_path):
    (tmp_path / "a.md").write_bytes(b"Fine.\nCaf\xe9 recieve")
    (tmp_path / "b.md").write_text("She have a cat.")
    (tmp_path / "c.json").write_text('"She have a cat."')
    done = psg_lsp("fix", "a.md", "gone.md", "c.json", "b.md", cwd=tmp_path)
    assert done.returncode == 2
    assert done.stderr.decode().splitlines() == [
        "psg-lsp: a.md: line 2 is not UTF-8 text. Save the file as UTF-8.",
        "psg-lsp: gone.md: No such file or directory",
        "psg-lsp: c.json: unknown format. Name one with --language, such as plaintext.",
        "b.md: 1 change",
    ]


def test_nothing_is_stored_about_the_user(own_home):
    """With its telemetry on, ONNX Runtime stores a device id and a queue of events to send."""
    environment = {name: value for name, value in os.environ.items() if "ORT_" not in name}
    assert psg_lsp("fix", "-", stdin=b"She have a cat.", env=environment).returncode == 0
    assert not list(own_home.iterdir())


def test_the_cpu_needs_no_torch_and_opens_no_socket():
    program = (
        "import sys; from psg_lsp.cli import main;"
        "sys.addaudithook(lambda event, _: event.startswith('socket.') and sys.exit(event));"
        "main(['fix', '-', '--device', 'cpu']); assert 'torch' not in sys.modules"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], input=b"She have a cat.", capture_output=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"She has a cat.", b"")
