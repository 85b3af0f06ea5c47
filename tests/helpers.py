import os
import subprocess
import sys

from psg_lsp.project import configure
from psg_lsp.proofread.suggestions import best_edits
from psg_lsp.prose.formats import extract, format_named
from psg_lsp.text import apply_edits

PSG_LSP = [sys.executable, "-m", "psg_lsp"]


def prose(text, language):
    return extract(text, format_named(language, "test"))


def suggestions(text, language="plaintext", **settings):
    config = configure(None, None, {}, {"device": "cpu", **settings})
    found = prose(text, language)
    return config.suggestions(found, config.engine().check(found.texts, config.mode, print))


def fixed(text, language="plaintext", **settings):
    return apply_edits(text, best_edits(suggestions(text, language, **settings)))


def psg_lsp(*arguments, stdin=b"", **options):
    command = [*PSG_LSP, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, timeout=120, **options)


def git(folder, *arguments, author="Ada", date="2024-01-01"):
    stamp = f"{date}T12:00:00Z"
    identity = ["-c", f"user.name={author}", "-c", f"user.email={author.lower()}@example.com"]
    environment = os.environ | {"GIT_AUTHOR_DATE": stamp, "GIT_COMMITTER_DATE": stamp}
    command = ["git", *identity, "-C", str(folder), *arguments]
    subprocess.run(command, check=True, capture_output=True, env=environment)


def commit(folder, files, message="Edit", **who):
    if not (folder / ".git").exists():
        folder.mkdir(exist_ok=True)
        git(folder, "init", "-b", "main")
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    git(folder, "add", "-A")
    git(folder, "commit", "-m", message, **who)
