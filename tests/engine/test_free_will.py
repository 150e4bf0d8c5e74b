from itertools import product

import pytest

from engine import Board, Choice, HouseRules, Refusal, apply, cards
from engine.outlook import option_tiles, reach
from fool_tui.storage.records import Header, pack_header, unpack_header
from fool_tui.words.narrator import story
from fool_tui.words.outcomes import option_outcome
from fool_tui.words.prompts import option_label
from fool_tui.words.tiles import card_effect
from tests.support.games import position, setup_of

FREE = {"move": "either"}


def test_the_question_carries_the_dice_as_thrown():
    question = position("6 2", Ann=1, Bob=1, rules=FREE).state.question
    assert (question.about, question.faces) == ("move", (6, 2))
    labels = [option_label(question, option) for option in question.options]
    assert labels == ["low (2)", "high (6)", "both (8)"]


def test_doubles_have_no_high_die():
    state = position("3 3", Ann=1, Bob=1, rules=FREE).state
    with pytest.raises(Refusal, match="choose one of low, both"):
        apply(state, Choice(0, "high"))


def test_an_arrow_and_a_duel_leave_no_choice():
    state = position("4 5", "both", "2", "3", "1", Ann=1, Bob=12, rules=FREE).state
    assert (state.tiles, state.question.about) == ({"Ann": 13, "Bob": 11}, "roll")


def test_temperance_asks_alone_and_the_roll_after_it_is_chosen():
    owing = {"Ann": 36, "Bob": 1, "rules": FREE, "pawns": {0: {"owed": cards.TEMPERANCE}}}
    assert position("2 6", **owing).state.question.options == ("full", "half")
    assert position("2 6", "half", "1 2", **owing).state.question.about == "move"


def test_players_may_be_named_like_the_options():
    step = position("3 4", "both", "low", Ann=1, low=30, both=60, rules=FREE)
    assert step.state.tiles == {"Ann": 30, "low": 8, "both": 60}
    assert story(step)[0] == "Ann chooses low."


def test_reach_leaves_out_a_card_that_would_sleep():
    assert reach(position(Ann=40, Bob=60, rules=FREE).state)[43] == pytest.approx(2 / 36)
    assert option_tiles(position("3 4", Ann=40, Bob=60, rules=FREE).state)["low"] == 43


def test_reach_is_the_chance_that_a_tile_is_on_offer():
    offers = [{one, two, one + two} for one, two in product(range(1, 7), repeat=2)]
    expected = {1 + steps: sum(steps in offer for offer in offers) / 36 for steps in range(1, 13)}
    assert reach(position(Ann=1, Bob=1, rules=FREE).state) == pytest.approx(expected)


def test_each_option_has_a_tile():
    state = position("2 4", Ann=83, Bob=1, rules=FREE).state
    assert option_tiles(state) == {"low": 85, "high": 85, "both": 83}
    assert option_tiles(position("3 4", Ann=1, Bob=30, Cy=60).state) == {"Bob": 30, "Cy": 60}
    assert option_tiles(position(Ann=1, Bob=1).state) == {}


@pytest.mark.parametrize(
    ("starts", "outcome"),
    [
        ((1, 50), "to 3"),
        ((2, 50), "to 4, the Fool: roll again"),
        ((4, 9), "to 6, footstep 3: on to 9, duel with Bob"),
        ((6, 50), "to 8, the Magician: sleeps on one die"),
        ((8, 50), "to 10, forward arrow: throw one die"),
        ((11, 50), "to 13, the High Priestess: sit out a turn"),
        ((47, 50), "to 49, Death: back to 1"),
        ((73, 20, 30), "to 75, the Sun: the others go 1 back"),
        ((78, 50), "to 80, Judgement: on to 85"),
        ((84, 50), "to 86, turn for home"),
    ],
)
def test_an_option_says_where_the_pawn_ends_and_what_happens_there(starts, outcome):
    state = position("2 3", rules=FREE, **dict(zip(["Ann", "Bob", "Cy"], starts, strict=False)))
    assert option_outcome(state.state, "low") == outcome


def test_the_magician_is_woken_by_both_dice_or_by_the_house_rule():
    both = position("2 3", Ann=3, Bob=50, rules=FREE).state
    assert option_outcome(both, "both") == "to 8, the Magician: swap with Bob on 50"
    one = position("2 3", Ann=6, Bob=50, Cy=60, rules=FREE | {"swap": "any"}).state
    assert option_outcome(one, "low") == "to 8, the Magician: choose a player"


def test_a_swap_sleeps_at_the_end_of_a_footstep_and_the_log_says_why():
    step = position("1 4", "low", Ann=40, Bob=70, rules=FREE, board=Board("B", {41: 2}))
    assert (step.state.tiles, step.state.last_special) == ({"Ann": 43, "Bob": 70}, 43)
    assert "It sleeps: Ann took one die, and a swap needs both." in story(step)


def test_a_swap_sleeps_when_the_hierophant_copies_it_after_one_die():
    assert position("1 4", "low", Ann=22, Bob=70, rules=FREE, last=8).state.tiles["Ann"] == 23


def test_the_next_throw_wakes_a_swap():
    arrow = {"board": Board("B", arrows={41: "forward"}), "rules": FREE}
    assert position("1 4", "low", "2", Ann=40, Bob=70, **arrow).state.tiles["Ann"] == 70
    assert (
        position("1 4", "low", "1 2", "both", Ann=39, Bob=70, rules=FREE).state.tiles["Ann"] == 70
    )


def test_half_a_roll_is_no_single_die():
    owing = {0: {"owed": cards.TEMPERANCE}}
    assert position("2 4", "half", Ann=40, Bob=70, rules=FREE, pawns=owing).state.tiles["Ann"] == 70


@pytest.mark.parametrize(
    ("rules", "sleeps"), [({}, False), (FREE, True), (FREE | {"swap": "any"}, False)]
)
def test_a_card_says_when_it_sleeps(rules, sleeps):
    for card in cards.SWAPS:
        assert ("Sleeps" in card_effect(card, HouseRules(**rules))) == sleeps


@pytest.mark.parametrize(
    ("stored", "rules", "version"),
    [
        ({"move": "either"}, HouseRules(move="either", swap="any"), 2),
        ({"move": "either", "swap": "both"}, HouseRules(move="either"), 3),
        ({}, HouseRules(), 1),
    ],
)
def test_free_will_that_was_stored_without_the_rule_swaps_on_one_die(stored, rules, version):
    record = pack_header(Header(setup_of(Ann=1, Bob=1)))
    header = unpack_header(record | {"rules": stored})
    assert header.setup.rules == rules
    assert pack_header(header)["rules_version"] == version
    assert unpack_header(pack_header(header)).setup.rules == rules
