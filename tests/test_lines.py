from random import Random

import pytest

from psg_lsp.lines import Lines


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 9), ("utf-16", 4), ("utf-32", 3)])
def test_columns_count_code_units(encoding, column):
    assert Lines("a\r\né😀\u2028x", encoding).position(6) == (1, column)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_positions_and_offsets_are_inverses(encoding):
    random = Random(1)
    for _ in range(100):
        text = "".join(random.choices(["a", "é", "😀", "\n", "\r", "\r\n", "\f", "\ud800"], k=20))
        lines = Lines(text, encoding)
        for at in range(len(text) + 1):
            if text[max(at - 1, 0) : at + 1] != "\r\n":
                assert lines.offset(*lines.position(at)) == at


def test_a_position_past_an_end_means_that_end():
    lines = Lines("ab\r\ncd")
    assert [lines.offset(0, 9), lines.offset(1, 9), lines.offset(7, 0)] == [2, 6, 6]
