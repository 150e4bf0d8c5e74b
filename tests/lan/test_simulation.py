"""The storm's own assertions are the test: see tests/support/lan_simulation.py."""

from collections import Counter

import pytest

from tests.support.lan_simulation import Storm, evening


@pytest.mark.parametrize("seed", range(15))
def test_logs_never_diverge_nothing_shown_is_lost_and_the_game_ends(seed):
    tally = Storm(seed, shortest_start=1 if seed < 3 else 50).run()
    assert tally["games"] == 1
    assert tally["crash"] >= tally["events"] - 1


def test_with_hand_overs_every_branch_is_proven_and_ends():
    tallies = [Storm(seed, hand_overs=True, shortest_start=50).run() for seed in range(10)]
    assert any(tally["games"] > 1 for tally in tallies)
    assert any(tally["hand-overs"] > 1 for tally in tallies)


@pytest.mark.parametrize("hand_overs", [False, True])
def test_timeouts_resignations_and_rematches_come_out_alike_for_all(hand_overs):
    seeds = [*range(12), 157]  # with hand-overs, few seeds end by resignation
    total = sum((evening(seed, hand_overs, shortest_start=70) for seed in seeds), Counter())
    endings = {f"ended by {how}" for how in ("play", "resignation", "abandoned")}
    assert total.keys() >= {"timeouts", "resignations", "rematches", *endings}
