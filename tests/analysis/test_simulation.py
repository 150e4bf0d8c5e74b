from collections import deque
from itertools import pairwise
from random import Random

import pytest

from engine import Board, History, Player, Setup, cards, make_bot
from engine.happenings import TileActed, TurnBegan
from engine.rollouts import next_event
from engine.standings import progress
from fool_tui.analysis.batch import WEIGH_TURNS, Plan, play_batch
from fool_tui.analysis.simulation import simulate
from fool_tui.analysis.tally import mean, share
from fool_tui.storage.boards import find_board
from tests.support.random_setups import ENDLESS

TWO = ("random", "random")


def test_a_tally_counts_what_the_game_shows():
    history = History(Setup([Player("Ann"), Player("Bob")]))
    rng = Random("fools-journey simulation 5 0")
    while history.state.question:
        history.append(next_event(history.state, rng, make_bot("random").decide))
    happenings = [happening for step in history.steps for happening in step.happenings]
    tally = play_batch(Plan(TWO, 5), range(1))
    assert tally.lengths == {sum(isinstance(each, TurnBegan) for each in happenings): 1}
    assert tally.seat_wins == {history.state.winner: 1}
    acted = [each.tile for each in happenings if isinstance(each, TileActed)]
    assert sorted(tally.acts.elements()) == sorted(acted)


def test_a_footstep_lands_twice_and_a_card_that_shifts_lands_once():
    tally = play_batch(Plan(TWO, 1, Board("One", {3: 2}), max_turns=1, weigh=False), range(400))
    # With one turn each, only the Fool's second roll and the footstep add a landing.
    assert tally.landings.total() == 400 + tally.acts[3] + tally.acts[cards.FOOL.tile]
    assert tally.landings[3] == tally.acts[3] > 0
    assert tally.landings[1] == 0 < tally.acts[cards.MAGICIAN.tile]


def test_batches_and_processes_make_no_difference():
    plan = Plan(("expert", "random"), 7)
    whole = play_batch(plan, range(25))
    assert min(whole.worth_sums.values()) < 0
    for jobs in (1, 3):
        assert deque(simulate(plan, 25, jobs), maxlen=1).pop() == whole
    assert play_batch(plan._replace(seed=8), range(25)) != whole


def test_an_endless_game_is_stopped_and_counted():
    tally = play_batch(Plan(TWO, 1, ENDLESS, max_turns=50, weigh=False), range(4))
    assert (tally.games, tally.stopped, tally.mean_turns) == (4, 4, 50)
    assert tally.seat_share(0) == (0, 0, 1)


def test_an_endless_game_is_weighed_only_at_first():
    plans = (Plan(TWO, 1, ENDLESS, max_turns=turns) for turns in (WEIGH_TURNS, 2 * WEIGH_TURNS))
    short, long = (play_batch(plan, range(1)) for plan in plans)
    assert short.worth_samples == long.worth_samples
    assert short.turns < long.turns


def test_rotation_follows_each_bot_round_the_table():
    plan = Plan(("casual", "random", "random"), 3, rotate=True, weigh=False)
    for number in range(12):
        seat = number % 3
        fixed = tuple("casual" if other == seat else "random" for other in range(3))
        rotated = play_batch(plan, range(number, number + 1))
        same = play_batch(plan._replace(strategies=fixed, rotate=False), range(number, number + 1))
        assert (rotated.landings, rotated.seat_wins) == (same.landings, same.seat_wins)
        assert rotated.strategy_wins[0] == same.seat_wins[seat]


def test_worth_tells_a_gift_from_a_penalty():
    tally = play_batch(Plan(TWO, 1), range(100))
    assert tally.worth(cards.DEATH.tile).high < tally.worth(cards.HIGH_PRIESTESS.tile).low
    assert tally.worth(cards.HIGH_PRIESTESS.tile).high < 0 < tally.worth(cards.WHEEL.tile).low
    assert tally.worth(5) is None


def test_changes_of_lead_are_counted_between_the_ends_of_turns():
    history, rng = (
        History(Setup([Player("A"), Player("B")])),
        Random("fools-journey simulation 1 0"),
    )
    while history.state.question:
        history.append(next_event(history.state, rng))
    ends = [
        [progress(pawn) for pawn in after.state.pawns]
        for before, after in pairwise(history.steps)
        if after.state.turn_number > before.state.turn_number or after.state.winner is not None
    ]
    leaders = [one > two for one, two in ends if one != two]
    changes = sum(one != two for one, two in pairwise(leaders))
    assert play_batch(Plan(("casual", "casual"), 1), range(1)).changes_of_lead == changes > 0


def test_intervals_match_worked_values():
    assert share(81, 263) == pytest.approx((0.3080, 0.2553, 0.3662), abs=1e-4)
    assert share(0, 20) == pytest.approx((0, 0, 0.1611), abs=1e-4)
    assert mean(1 + 2 + 3, 1 + 4 + 9, 3) == pytest.approx((2, 0.8684, 3.1316), abs=1e-4)


def test_the_quick_board_is_quick_and_the_cruel_one_cruel():
    quick, classic, cruel = (
        play_batch(Plan(TWO, 1, find_board(name), weigh=False), range(400))
        for name in ("quick", "classic", "cruel")
    )
    assert quick.mean_turns < 0.7 * classic.mean_turns
    assert cruel.acts[cards.DEATH.tile] > 2 * classic.acts[cards.DEATH.tile]
    assert quick.stopped == cruel.stopped == 0
