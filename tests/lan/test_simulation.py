"""The storm's own assertions are the test: see tests/support/lan_simulation.py."""

from collections import Counter

import pytest

from engine import Player, Setup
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
    total = sum((evening(seed, hand_overs, shortest_start=70) for seed in range(9)), Counter())
    assert total.keys() >= {"timeouts", "resignations", "rematches", "ended by play"}


@pytest.mark.parametrize("hand_overs", [False, True])
@pytest.mark.parametrize(("ending", "staying"), [("resignation", {0}), ("abandoned", set())])
def test_so_do_the_early_endings(hand_overs, ending, staying):
    setup = Setup([Player(name, start=50) for name in ("Ann", "Bob", "Cy")])
    storms = (NightStorm(seed, hand_overs, setup=setup, staying=staying) for seed in range(3))
    assert sum(storm.run()[f"ended by {ending}"] for storm in storms)
