"""The storm's own assertions are the test: see tests/support/lan_simulation.py."""

from collections import Counter

import pytest

from tests.support.lan_simulation import NightStorm, Storm, evening


@pytest.mark.parametrize("seed", range(15))
def test_logs_never_diverge_nothing_shown_is_lost_and_the_game_ends(seed):
    tally = Storm(seed, shortest_start=1 if seed < 3 else 50).run()
    assert tally["games"] == 1
    assert tally["crash"] >= tally["events"] - 1


def test_with_hand_overs_every_branch_is_proven_and_ends():
    tallies = [Storm(seed, hand_overs=True, shortest_start=50).run() for seed in range(10)]
    assert any(tally["games"] > 1 for tally in tallies)
    assert any(tally["hand-overs"] > 1 for tally in tallies)


@pytest.mark.parametrize("seed", range(4))
def test_a_game_of_the_first_log_version_goes_on_as_well(seed):
    assert NightStorm(seed, shortest_start=70, log=1).run()["games"] == 1


@pytest.mark.parametrize("hand_overs", [False, True])
def test_timeouts_resignations_and_rematches_come_out_alike_for_all(hand_overs):
    endings = {f"ended by {how}" for how in ("play", "resignation", "abandoned")}
    wanted, total = {"timeouts", "resignations", "rematches", *endings}, Counter()
    for seed in range(200):  # twelve, and as many more as it takes to meet the rarer endings
        if seed < 12 or not total.keys() >= wanted:
            total += evening(seed, hand_overs, shortest_start=70)
    assert total.keys() >= wanted
