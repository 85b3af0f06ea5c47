from tests.server.soak import soak


def test_after_random_work_the_diagnostics_are_those_of_a_fresh_open(tmp_path):
    assert soak(tmp_path, steps=300, documents=5) > 8
