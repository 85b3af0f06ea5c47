import bz2
import gzip
import json
from zipfile import ZipFile

import pytest

from tests.helpers import commit, git
from trainer.align import align
from trainer.cli import main
from trainer.files import read_pairs
from trainer.logs.revision import Revision

WRONG, RIGHT = "She have two cats at home.", "She has two cats at home."
OTHER = "The weather was fine all week."


@pytest.fixture
def mine(tmp_path, capsys):
    def run(*arguments):
        output = tmp_path / "pairs.out.gz"
        status = main(["mine", *map(str, arguments), "-o", str(output), "--force"])
        run.said = "".join(capsys.readouterr())
        return None if status else [pair[:2] for pair in read_pairs(output)]

    return run


@pytest.mark.parametrize(
    ("before", "after", "verdicts"),
    [
        (WRONG, RIGHT, ["edited"]),
        ("We utilize the tool.", "We use the tool.", ["edited"]),
        ("It runs on the server.", "It runs on the backup server.", ["adds information"]),
        ("It takes 5 minutes.", "It takes 9 minutes.", ["changes a number, code or a link"]),
        (
            "It is old and it is very slow to start.",
            "It is old. It is very slow to start.",
            ["split or merged"],
        ),
        (WRONG, OTHER, ["removed or rewritten"]),
        ("設定をを変更します。晴れです。", "設定を変更します。晴れです。", ["edited", "unchanged"]),
        ("設定を変更します。", "表示設定を変更します。", ["adds information"]),
    ],
)
def test_verdicts(before, after, verdicts):
    assert [pair.verdict for pair in align(Revision(before, after, "a"))] == verdicts


def test_git_follows_renames_merges_rewraps_and_moves(tmp_path, mine):
    repo, filler = tmp_path / "repo", "```\n" + "code\n" * 50 + "```\n\n"
    commit(repo, {"a.md": f"{filler}{WRONG}\n\n{OTHER}\n", "b.py": "# It go.\n"})
    git(repo, "switch", "-c", "side")
    git(repo, "mv", "a.md", "é b.md")
    commit(
        repo,
        {"é b.md": f"{filler}The weather was\nfine all week.\n\n{RIGHT}\n", "b.py": "# It goes.\n"},
    )
    git(repo, "switch", "main")
    git(repo, "merge", "--no-ff", "side")
    git(tmp_path, "clone", "--bare", "repo", "bare")
    assert mine(repo) == mine(tmp_path / "bare") == [(WRONG, RIGHT), (OTHER, OTHER)]
    assert b"ada" not in gzip.decompress((tmp_path / "pairs.out.gz").read_bytes()).lower()
    assert mine(repo, "--path", "*.py") == [("It go.", "It goes.")]


def test_git_filters(tmp_path, mine):
    repo = tmp_path / "repo"
    commit(repo, {"docs/a.md": WRONG, "b.md": "It are late now."})
    commit(repo, {"docs/a.md": RIGHT}, "Fix grammar", author="Ada", date="2024-02-01")
    commit(repo, {"b.md": "It is late now."}, "Tidy", author="Bo", date="2024-03-01")
    for only in (
        ["--until", "2024-02-01"],
        ["--author", "ada"],
        ["--message", "gramm"],
        ["--path", "docs/"],
    ):
        assert mine(repo, *only) == [(WRONG, RIGHT)]
    assert mine(repo / "docs") == [(WRONG, RIGHT)]
    assert mine(repo, "--since", "2024-03-01") == [("It are late now.", "It is late now.")]


def test_reverts_and_duplicates_are_counted(tmp_path, mine):
    repo = tmp_path / "repo"
    commit(repo, {"a.md": WRONG, "b.md": WRONG, "c.md": "It is late now."})
    commit(repo, {"a.md": RIGHT, "b.md": RIGHT, "c.md": "It is lame now."})
    commit(repo, {"c.md": "It is late now."})
    assert mine(repo) == [(WRONG, RIGHT)]
    assert " ".join(mine.said.split()) == (
        "Kept 1 pairs: 1 edited and 0 unchanged. set aside 2 reverted set aside 1 duplicate"
    )


def test_no_program_of_the_repository_runs(tmp_path, mine):
    repo, mark = tmp_path / "repo", tmp_path / "ran"
    commit(repo, {"a.md": WRONG, ".gitattributes": "* diff=x filter=x\n"})
    commit(repo, {"a.md": RIGHT})
    for key in (
        "diff.x.textconv",
        "diff.x.command",
        "diff.external",
        "filter.x.smudge",
        "core.fsmonitor",
        "core.pager",
    ):
        git(repo, "config", key, f"touch {mark}")
    assert mine(repo) == [(WRONG, RIGHT)]
    assert not mark.exists()


def test_word_tracked_changes(tmp_path, mine):
    def run(text, tag="t"):
        return f"<w:r><w:{tag}>{text}</w:{tag}></w:r>"

    who = 'w:author="Ada" w:date="2024-01-01T00:00:00Z"'
    body = (
        f"<w:p>{run('She ha')}<w:del {who}>{run('ve', 'delText')}</w:del>"
        f"<w:ins {who}>{run('s')}</w:ins>"
        f"{run('PAGE', 'instrText')}{run(' two cats at home.')}</w:p><w:p>{run(OTHER)}</w:p>"
    )
    with ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'
        )
    assert mine(tmp_path / "a.docx") == mine(tmp_path) == [(WRONG, RIGHT), (OTHER, OTHER)]
    assert mine(tmp_path / "a.docx", "--author", "Bo") == []


def test_mediawiki_dumps(tmp_path, mine):
    def page(space, *texts):
        revisions = (
            f"<revision><id>{n}</id><timestamp>2024-01-01T00:00:00Z</timestamp>"
            f"<text>{text}</text></revision>"
            for n, text in enumerate(texts)
        )
        return f"<page><title>Cats</title><ns>{space}</ns>{''.join(revisions)}</page>"

    text = (
        "{{Infobox\n| a = b\n}}\n'''She''' %s two [[Cat|cats]] at home.&lt;ref&gt;Book&lt;/ref&gt;"
    )
    pages = page(0, text % "have", text % "has") + page(1, "It are late now.", "It is late now.")
    dump = tmp_path / "history1.xml-p1p9.bz2"
    dump.write_bytes(bz2.compress(f'<mediawiki xmlns="m">{pages}</mediawiki>'.encode()))
    assert mine(dump) == [(WRONG, RIGHT)]
    dump.write_bytes(dump.read_bytes()[:99])
    assert mine(dump) is None
    assert "not a whole MediaWiki dump" in mine.said


def test_drafts_and_finals(tmp_path, mine):
    for name, text in (("drafts", WRONG), ("finals", RIGHT)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.md").write_text(f"*{text}*")
    assert mine(tmp_path / "drafts", tmp_path / "finals") == [(WRONG, RIGHT)]
    assert mine(tmp_path / "drafts/a.md", tmp_path / "finals/a.md") == [(WRONG, RIGHT)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f'\ufeffOur edits\r\n\r\nid;After;Before\r\n1;"{RIGHT}";{WRONG}\r\n;;\r\n'),
        ("a.TSV", f"source\ttarget\n{WRONG}\t{RIGHT}\n"),
        ("a.jsonl", "\n" + json.dumps({"source": WRONG, "target": RIGHT, "author": "Ada"})),
        (
            "a.m2",
            "S She have two cats at home .\nA 1 2|||V|||has|||R|||-NONE-|||0\n"
            "A 0 1|||P|||We|||R|||-NONE-|||1\n",
        ),
    ],
)
def test_tables(tmp_path, mine, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert mine(tmp_path / name) == [(WRONG, RIGHT)]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", f"{WRONG},{RIGHT}\n", "no header names the two columns"),
        ("a.csv", "source,target\nWell, it go.,It goes.\n", "a.csv:2: more cells"),
        ("a.jsonl", '{"source": "a"}', "a.jsonl:1: expected"),
        ("a.docx", "no", "not a Word file"),
        ("a.md", "no", "not a revision log"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, mine, name, text, message):
    (tmp_path / name).write_text(text)
    assert mine(tmp_path / name) is None
    assert message in mine.said
    assert [path.name for path in tmp_path.iterdir()] == [name]
