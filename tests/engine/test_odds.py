import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from random import Random
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import CLASSIC, Board, Choice, HouseRules, Pawn, Refusal, Throw, apply, cards, start
from engine.odds import estimate, option_chances, refine
from engine.odds.forecasts import KEPT_BOARDS, forecasts_for
from engine.rollouts import play_out
from tests.support.games import played, random_game, setup_of
from tests.support.random_setups import ENDLESS, FREE_TILES, setups
from tests.support.waiting import PATIENCE


def rollouts(state, games):
    rng = Random(1)
    winners = [play_out(state, rng, 1000).winner for _ in range(games)]
    return [winners.count(seat) / games for seat in range(len(state.pawns))]


@settings(max_examples=15)
@given(setups(), st.integers(0, 1000))
def test_every_position_has_chances_that_add_up(setup, seed):
    for step in random_game(setup, seed, most=120).steps:
        chances = estimate(step.state)
        assert len(chances) == len(setup.players)
        assert sum(chances) == pytest.approx(1)
        assert all(0 <= chance <= 1 for chance in chances)


@pytest.mark.parametrize(
    ("board", "rules"),
    [
        (CLASSIC, HouseRules()),
        (ENDLESS, HouseRules(ending="exact", death="ordinary")),
        (Board("On", arrows=dict.fromkeys(FREE_TILES, "forward")), HouseRules(ending="stop")),
    ],
)
def test_a_pawn_can_owe_anything_anywhere(board, rules):
    forecasts = forecasts_for(board, rules, 3)
    places = [(tile, False) for tile in range(1, 86)] + [(tile, True) for tile in range(83, 87)]
    debts = cards.HIGH_PRIESTESS, cards.HERMIT, cards.TEMPERANCE, cards.DEVIL
    for place, owed in product(places, debts):
        forecast = forecasts.of(forecasts.lone.waiting(Pawn(*place, place[0] % 2 == 0, owed)))
        assert sum(forecast.home) + forecast.out[-1] == pytest.approx(1)


@pytest.mark.parametrize(
    "setup",
    [
        setup_of(Ann=80, Bob=50),
        setup_of(Ann=36, Bob=80),  # Justice is one roll away
        setup_of(Ann=1, Bob=79, Cy=60),  # and here the Magician
        setup_of(Ann=86, Bob=70, rules={"ending": "exact", "death": "ordinary"}),
    ],
)
def test_the_estimate_agrees_with_rollouts(setup):
    assert estimate(start(setup)) == pytest.approx(rollouts(start(setup), 2000), abs=0.035)


def test_a_swap_within_reach_is_worth_more_than_being_past_it():
    before, past = (estimate(start(setup_of(Ann=tile, Bob=84)))[0] for tile in (36, 44))
    assert before > past + 0.03


def test_a_finished_game_is_certain():
    state = played(setup_of(Ann=86, Bob=1), "2 2").state
    assert estimate(state) == refine(state, 5, Random(1)) == (1, 0)
    with pytest.raises(Refusal, match="the game is over"):
        option_chances(state)


def test_a_duel_is_the_mean_of_its_dice():
    duel = played(setup_of(Ann=79, Bob=84), "2 3").state
    assert duel.question.kind == "duel"
    after = [estimate(apply(duel, Throw(0, (face,)))[0])[0] for face in range(1, 7)]
    assert estimate(duel)[0] == pytest.approx(fmean(after))
    assert after[0] != pytest.approx(after[5], abs=0.01)


def test_a_choice_is_worth_its_best_option():
    state = played(setup_of(Ann=1, Bob=20, Cy=78), "3 4").state
    hints = option_chances(state)
    assert list(hints) == ["Bob", "Cy"]
    assert hints["Bob"] < hints["Cy"] == estimate(state)[0]
    assert hints["Bob"] == estimate(apply(state, Choice(0, "Bob"))[0])[0]
    assert option_chances(start(state.setup)) == {}


def test_the_devils_hints_are_for_the_rival_who_chooses():
    state = played(setup_of(Ann=55, Bob=60), "2 2", "1 2", "5 5").state
    hints = option_chances(state)
    assert state.question.seat == 1
    assert hints["backward"] == estimate(state)[1] > hints["forward"]


def test_an_endless_board_gives_equal_chances_and_rollouts_end():
    state = start(setup_of(ENDLESS, Ann=1, Bob=1))
    assert estimate(state) == pytest.approx((0.5, 0.5), abs=0.01)
    assert refine(state, 3, Random(1)) == pytest.approx((0.5, 0.5), abs=0.01)


def test_refining_starts_from_the_estimate_and_moves_towards_the_truth():
    # The estimate's weak spot: a pawn on 83 with nobody near enough to nudge it home.
    state = played(setup_of(Ann=80, Bob=50, Cy=50, Di=50), "4 5").state
    truth = rollouts(state, 3000)[0]
    assert refine(state, 0, Random(2)) == pytest.approx(estimate(state))
    assert abs(refine(state, 1500, Random(2))[0] - truth) < abs(estimate(state)[0] - truth)
    assert refine(state, 20, Random(2)) == refine(state, 20, Random(2))


def test_boards_of_one_name_are_told_apart_and_only_so_many_are_kept():
    boards = [Board("Same", {tile: 2}) for tile in FREE_TILES[-KEPT_BOARDS - 1 :]]
    chances = {estimate(start(setup_of(board, Ann=70, Bob=1))) for board in boards}
    assert len(chances) == len(boards)
    assert forecasts_for.cache_info().currsize == KEPT_BOARDS


def test_threads_can_share_a_new_board():
    steps = random_game(setup_of(Board("Threads", {6: 2}), Ann=1, Bob=1, Cy=1), 4).steps
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(estimate, [step.state for step in steps]))
    forecasts_for.cache_clear()
    renamed = random_game(setup_of(Board("Alone", {6: 2}), Ann=1, Bob=1, Cy=1), 4).steps
    assert together == [estimate(step.state) for step in renamed]


def test_the_engine_loads_without_the_odds():
    check = "import sys, engine; sys.exit('engine.odds' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], timeout=PATIENCE).returncode == 0
