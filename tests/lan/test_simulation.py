"""The storm's own assertions are the test: see tests/support/lan_simulation.py."""

import pytest

from tests.support.lan_simulation import Storm


@pytest.mark.parametrize("seed", range(15))
def test_logs_never_diverge_nothing_shown_is_lost_and_the_game_ends(seed):
    tally = Storm(seed, shortest_start=1 if seed < 3 else 50).run()
    assert tally["games"] == 1
    assert tally["crash"] >= tally["events"] - 1


def test_with_hand_overs_every_branch_is_proven_and_ends():
    tallies = [Storm(seed, hand_overs=True, shortest_start=50).run() for seed in range(10)]
    assert any(tally["games"] > 1 for tally in tallies)
    assert any(tally["hand-overs"] > 1 for tally in tallies)
