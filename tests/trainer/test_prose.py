from trainer.files import read_prose
from trainer.prose import write_prose


def test_documents_become_their_distinct_whole_sentences(tmp_path):
    (tmp_path / "a.md").write_text("# A long heading here\n\nRun `ls` to see *all*\nfiles. No.\n")
    (tmp_path / "b.txt").write_bytes(b"\xef\xbb\xbfWe went home early.\r\n\r\nWe went home early.")
    (tmp_path / "c.py").write_text("# This is only a comment.\n")
    write_prose(output := tmp_path / "prose.txt.xz", [tmp_path])
    assert list(read_prose(output)) == ["Run \ufffc to see all files.", "We went home early."]
