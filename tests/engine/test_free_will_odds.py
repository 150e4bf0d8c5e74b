from concurrent.futures import ThreadPoolExecutor
from itertools import product
from random import Random

import pytest

from engine import Board, Pawn, cards, make_bot, start
from engine.cards import CLAIMS
from engine.house_rules import HOUSE_RULES
from engine.odds import estimate, free_will, option_chances, refine, review
from engine.odds.chances import after_throws, blend
from engine.odds.free_will import weights
from engine.odds.free_will.crowd import Crowd
from engine.rollouts import play_out
from fool_tui.analysis.batch import Plan, play_batch
from fool_tui.analysis.wording import dice_and_choices, moments
from tests.support.games import played, position, random_game, setup_of
from tests.support.random_setups import ENDLESS

FREE = {"move": "either"}
EXPERT = make_bot("expert")


def choice(*answers, swap="both", **starts):
    state = position(*answers, rules=FREE | {"swap": swap}, **starts).state
    return EXPERT.decide(state, Random(1))


@pytest.mark.parametrize(("ann", "bob"), [(1, 1), (38, 70), (70, 38), (44, 80), (78, 86), (85, 83)])
@pytest.mark.parametrize("swap", ["both", "any"])
def test_a_position_of_two_is_worth_the_mean_of_its_throws(ann, bob, swap):
    state = start(setup_of(Ann=ann, Bob=bob, rules=FREE | {"swap": swap}))
    assert estimate(state) == pytest.approx(blend(after_throws(state)), abs=0.002)


@pytest.mark.parametrize(
    "starts", [{"Ann": 38, "Bob": 78}, {"Ann": 85, "Bob": 60}, {"Ann": 76, "Bob": 85, "Cy": 40}]
)
@pytest.mark.parametrize("swap", ["both", "any"])
def test_the_estimate_agrees_with_rollouts_by_experts(starts, swap):
    state, rng = start(setup_of(rules=FREE | {"swap": swap}, **starts)), Random(1)
    winners = [play_out(state, rng, 1000, EXPERT.decide).winner for _ in range(300)]
    shares = [winners.count(seat) / 300 for seat in range(len(starts))]
    assert estimate(state) == pytest.approx(shares, abs=0.07)


@pytest.mark.parametrize("others", [{}, {"Cy": 60}])
def test_the_expert_steers_for_justice_when_behind_and_round_it_when_ahead(others):
    assert choice("2 6", Ann=41, Bob=78, swap="any", **others) == "low"
    assert choice("1 2", Ann=40, Bob=78, **others) == "both"
    assert choice("2 3", Ann=38, Bob=9, **others) != "both"


def test_far_behind_the_expert_meets_death_to_reach_the_swaps_again():
    assert choice("1 4", Ann=44, Bob=65, swap="any") == "both"


def test_the_expert_neither_misses_a_win_nor_hands_one_over():
    assert choice("4 6", Ann=76, Bob=1) == "low"
    assert choice("2 5", Ann=73, Bob=83, pawns={1: {"homeward": True}}) != "low"  # the Sun


def test_a_head_start_counts_when_a_swap_needs_both_dice():
    both, any_ = (
        estimate(start(setup_of(Ann=1, Bob=41, rules=FREE | {"swap": swap})))[1]
        for swap in ("both", "any")
    )
    assert both > 0.58 > 0.52 > any_


def test_between_two_experts_the_early_choices_count():
    plan = Plan(("expert", "expert"), 1, rules=setup_of(Ann=1, Bob=1, rules=FREE).rules)
    assert play_batch(plan, range(60)).early_choices.low > 0.85


def test_each_level_beats_the_one_below():
    for levels in (("expert", "casual"), ("casual", "random")):
        plan = Plan(levels, 1, rules=setup_of(Ann=1, Bob=1, rules=FREE).rules, rotate=True)
        tally = play_batch(plan._replace(weigh=False), range(200))
        assert tally.strategy_share(0).low > 0.6


@pytest.mark.parametrize("others", [{}, {"Cy": 60}])
def test_a_pawn_can_owe_anything_anywhere(others):
    state = start(setup_of(Ann=60, Bob=60, rules=FREE, **others))
    places = [(tile, False) for tile in range(1, 86)] + [(tile, True) for tile in range(83, 87)]
    for place, owed in product(places, CLAIMS):
        pawns = state.pawns[0], Pawn(*place, place[0] % 2 == 0, owed), *state.pawns[2:]
        chances = estimate(state._replace(pawns=pawns))
        assert sum(chances) == pytest.approx(1)
        assert min(chances) > 0


def test_a_skipped_turn_costs_something_wherever_it_is_owed():
    owing = {1: {"owed": cards.HIGH_PRIESTESS}}
    free, skipping = (position(Ann=70, Bob=73, rules=FREE, pawns=p).state for p in (None, owing))
    assert estimate(skipping)[1] < estimate(free)[1]


@pytest.mark.parametrize("others", [{}, {"Cy": 1}])
def test_an_arrow_that_the_hierophant_copies_has_chances(others):
    state = position("2 3", "both", Ann=18, Bob=70, rules=FREE, last=16, **others).state
    assert state.question.kind == "arrow"
    assert sum(estimate(state)) == pytest.approx(1)


def test_a_board_that_nobody_can_finish_is_solved_all_the_same():
    state = start(setup_of(ENDLESS, Ann=1, Bob=1, rules=FREE))
    assert estimate(state) == pytest.approx((0.5, 0.5), abs=0.01)
    assert refine(state, 1, Random(1)) == pytest.approx((0.5, 0.5), abs=0.01)


def test_the_network_has_a_weight_for_each_input():
    setup = setup_of(Ann=1, Bob=1, Cy=1, rules=FREE)
    inputs = Crowd(setup.board, setup.rules, 3).inputs(start(setup))
    for swap in HOUSE_RULES["swap"]:
        assert {len(inward) for _, inward in weights.UNITS[swap]} == {len(each) for each in inputs}


def test_threads_solve_a_new_board_once(monkeypatch):
    solved = []
    monkeypatch.setattr(free_will, "Crowd", lambda *game: solved.append(game) or Crowd(*game))
    setup = setup_of(Board("Threads", {6: 2}), Ann=1, Bob=1, Cy=1, rules=FREE)
    states = [step.state for step in random_game(setup, 4, 30).steps]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(estimate, states)) == [*map(estimate, states)]
    assert len(solved) == 1


@pytest.mark.parametrize("seed", range(3))
def test_dice_and_choices_add_up_to_the_result(seed):
    history = random_game(setup_of(Ann=50, Bob=50, rules=FREE), seed)
    reviewed, winner = review(history), history.state.winner
    gained = reviewed.luck[winner] + reviewed.choices[winner]
    assert reviewed.chances[0][winner] + gained == pytest.approx(1, abs=0.03)


def test_a_win_that_a_rival_threw_away_is_put_down_to_choices():
    history = played(setup_of(Ann=76, Bob=86, rules=FREE), "4 6", "high", "1 3")
    reviewed = review(history)
    assert option_chances(history.steps[1].state)["low"] == 1
    verdict, sums = dice_and_choices(reviewed, history.setup.names)
    share = reviewed.choices[1] / (reviewed.choices[1] + abs(reviewed.luck[1]))
    assert verdict == f"The win was {1 - share:.0%} dice and {share:.0%} choices."
    assert f"others' choices +{100 * reviewed.mistakes[0]:.1f}" in sums
    story = [line.text(history.setup.names) for line in moments(history, reviewed)[0].story]
    assert story[:2] == ["Ann rolls 4+6 = 10.", "Ann takes the 6 alone."]
