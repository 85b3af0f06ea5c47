import json
from pathlib import Path

import pytest

from psg_lsp.cli import main
from psg_lsp.commands.walk import walk
from tests.helpers import commit, git


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("a, b.md").write_text("\ufeff日本: we will recieve it \x1b[2J today.\n", encoding="utf-8")
    return lambda *arguments: (main(arguments), capsys.readouterr().out)


def test_the_report_underlines_the_words_and_passes_on_no_control_character(run):
    assert run("check", ".") == (
        1,
        'a, b.md:1:13: Spelling: "recieve" → "receive" [spelling]\n'
        "    日本: we will recieve it  [2J today.\n"
        '                  ^^^^^^^ Change to "receive"\n\n',
    )


def test_exit_codes(run):
    Path("clean.md").write_text("All is well.\n")
    assert run("check", "clean.md") == (0, "")
    assert run("check", "clean.md", "gone.md")[0] == run("check", "--model", "gone", ".")[0] == 2


def test_reports_for_programs(run):
    region = {"startLine": 1, "startColumn": 13, "endLine": 1, "endColumn": 20}
    (row,) = json.loads(run("check", "--format", "json", ".")[1])
    assert (row["path"], row["fixes"][0]["edits"]) == ("a, b.md", [region | {"text": "receive"}])
    (result,) = json.loads(run("check", "--format", "sarif", ".")[1])["runs"][0]["results"]
    place = {"artifactLocation": {"uri": "a%2C%20b.md"}, "region": region}
    assert (result["ruleId"], result["locations"]) == ("spelling", [{"physicalLocation": place}])
    assert run("check", "--format", "github", ".")[1] == (
        "::notice file=a%2C b.md,line=1,endLine=1,col=13,endColumn=19,title=psg (spelling)"
        '::Spelling: "recieve" → "receive"\n'
    )


def test_since_reports_only_sentences_that_changed(run, tmp_path):
    filler = "All is well here.\n\n" * 20
    commit(tmp_path, {"old.md": filler + "It is definately\nhere.\n"})
    git(tmp_path, "mv", "old.md", "new.md")
    Path("new.md").write_text(filler + "It is\ndefinately here. She have a cat.\n")
    Path("untracked.md").write_text("We left becuase it rained.")
    rows = json.loads(run("check", "--since", "HEAD", "--format", "json", ".")[1])
    assert [(row["path"], row["code"]) for row in rows] == [
        ("new.md", "subject-verb-agreement"),
        ("untracked.md", "spelling"),
    ]
    assert run("check", "--since", "nowhere", ".")[0] == 2


def test_excluded_files_are_not_checked_even_by_name(run):
    Path("psg.toml").write_text('exclude = ["a,*"]')
    assert run("check", "a, b.md") == (0, "")


def test_the_walk_honours_gitignore_files_above_and_below(tmp_path):
    names = "a.md gen.md build/b.md sub/gen.md sub/c.rst sub/d.png requirements.txt".split()
    files = {f"docs/{name}": "" for name in names}
    commit(
        tmp_path,
        files | {".gitignore": "build/\ngen.md\n", "docs/sub/.gitignore": "!gen.md\n/c.*\n"},
    )
    (tmp_path / "docs/loop").symlink_to(tmp_path)
    found = walk(tmp_path / "docs", pytest.fail)
    assert [path.relative_to(tmp_path).as_posix() for path in found] == [
        "docs/a.md",
        "docs/sub/gen.md",
    ]


def test_doctor_shows_the_configuration_in_force(run):
    Path("psg.toml").write_text('dialect = "british"')
    status, text = run("doctor", "--device", "cpu")
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert status == 0
    assert {
        'dialect: "british"',
        "device: cpu",
        f"configuration: {Path.cwd() / 'psg.toml'}",
    } <= set(lines)
