from random import Random

import pytest
from rapidfuzz.distance import OSA

from psg_lsp.proofread.slips import slip_cost


@pytest.mark.parametrize(
    ("typed", "likelier", "other"),
    [
        ("stoped", "stopped", "stomped"),
        ("wrod", "word", "prod"),
        ("pleese", "please", "fleece"),
        ("bsnd", "band", "bind"),
        ("cant", "can't", "chant"),
    ],
)
def test_a_common_slip_costs_less(typed, likelier, other):
    assert slip_cost(typed, likelier) < slip_cost(typed, other)


def test_the_cost_keeps_within_bounds_of_the_edit_distance():
    random = Random(0)
    for _ in range(500):
        one, other = ("".join(random.choices("aest'é", k=random.randrange(7))) for _ in range(2))
        distance = OSA.distance(one, other)
        assert 0.2 * distance - 1e-9 <= slip_cost(one, other) <= 1.6 * distance + 1e-9
