from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Choice, Throw, apply, cards
from fool_tui.words.duels import duel_note
from fool_tui.words.ending import goal, not_home_yet, threats, winning_throws
from fool_tui.words.luck import throw_luck
from fool_tui.words.narrator import story
from fool_tui.words.prompts import prompt
from fool_tui.words.recap import since_last_turn
from tests.support.games import played, position, random_game, setup_of
from tests.support.random_setups import setups

FREE = {"move": "either"}


@pytest.mark.parametrize(
    ("tile", "rules", "words"),
    [
        (86, {}, "A 4 wins: 8%"),
        (86, {"ending": "exact"}, "A 4 wins: 17%"),
        (86, FREE, "A 4 wins: 8%"),
        (82, {}, "An 8 or 10 wins: 22%"),
        (78, {}, "A 12 wins: 3%"),
        (85, FREE, "A 5 on a die or in all wins: 42%"),
        (76, FREE, "4+6 wins: 6%"),
        (81, FREE, "A total of 9 wins: 11%"),
        (50, {}, None),
        (85, {"ending": "stop"}, None),
    ],
)
def test_the_throws_that_win(tile, rules, words):
    assert winning_throws(position(Ann=tile, Bob=1, rules=rules).state) == words


@pytest.mark.parametrize("tile", range(66, 86))
def test_the_chance_is_that_of_trying_every_throw_and_option(tile):
    state = position(Ann=tile, Bob=1, rules=FREE).state
    asked = [apply(state, Throw(0, faces))[0] for faces in product(range(1, 7), repeat=2)]
    wins = sum(
        any(apply(each, Choice(0, option))[0].winner == 0 for option in each.question.options)
        for each in asked
    )
    assert (winning_throws(state) or ": 0%").endswith(f": {wins / 36:.0%}")


def test_a_throw_that_the_devil_can_turn_is_no_sure_win():
    cursed = {0: {"homeward": True, "owed": cards.DEVIL}}
    assert winning_throws(position(Ann=85, Bob=1, pawns=cursed).state) is None
    # From 86 a 4 ends on 82 whichever way it is sent.
    assert winning_throws(position(Ann=86, Bob=1, pawns=cursed).state) == "A 4 wins: 8%"


def test_rivals_who_can_win_next_are_named_likeliest_first():
    state = position(Ann=86, Bob=86, Cy=83, Di=86, Ed=50, pawns={3: {"owed": cards.HERMIT}}).state
    warnings = [line.text(state.setup.names) for line in threats(state, 0)]
    assert warnings == ["Cy can win next: 17%", "Bob can win next: 8%"]


@pytest.mark.parametrize(
    ("rules", "others", "warnings"),
    [
        ({}, {"Bob": 36}, ["Bob can swap with you next: 17%"]),
        ({"move": "either"}, {"Bob": 38}, ["Bob can swap with you next: 11%"]),
        ({"move": "either", "swap": "any"}, {"Bob": 38}, ["Bob can swap with you next: 42%"]),
        ({}, {"Bob": 36, "Cy": 50}, []),  # Justice would swap Bob with Cy
        ({}, {"Bob": 1, "Cy": 86}, ["Cy can win next: 8%", "Bob can swap with you next: 17%"]),
    ],
)
def test_a_rival_who_can_swap_you_back_is_named(rules, others, warnings):
    state = position(Ann=60, **others, rules=rules).state
    assert [line.text(state.setup.names) for line in threats(state, 0)] == warnings


def test_a_swap_that_would_help_is_no_threat():
    assert threats(position(Ann=40, Bob=36).state, 0) == []


@pytest.mark.parametrize(
    ("tile", "ending", "owed", "words"),
    [
        (86, "bounce", None, "needs 4"),
        (83, "bounce", None, "too near"),
        (83, "exact", None, "needs 1"),
        (83, "bounce", cards.TEMPERANCE, "needs 2"),
        (84, "bounce", cards.TEMPERANCE, "needs 2/3/4"),
        (86, "bounce", cards.HERMIT, ""),
    ],
)
def test_a_homeward_pawn_needs_only_what_the_dice_can_give(tile, ending, owed, words):
    pawns = {1: {"homeward": True, "owed": owed}}
    assert goal(position(Ann=1, Bob=tile, rules={"ending": ending}, pawns=pawns).state, 1) == words


def test_an_outward_pawn_on_the_world_is_explained():
    step = position("3 4", Ann=68, Bob=83)
    assert "to 82. No win yet: Bob is still outward, and must touch 86 first." in story(step)[3]
    assert [bool(not_home_yet(pawn)) for pawn in step.state.pawns] == [False, True]


def test_a_duel_that_is_better_lost_says_so():
    first = position("3 6", "5 3", Ann=80, Bob=75).state
    assert prompt(first) == "throw low to duel Ann"
    assert duel_note(first) == "Throw higher, and Ann steps back to 82 to win."
    reply = position("3 6", "5 3", "6", Ann=80, Bob=75).state
    assert prompt(reply) == "throw one die to go under Bob's 6"
    assert duel_note(reply) == "Throw lower, and you step back to 82 and win."


@pytest.mark.parametrize(
    ("tile", "held", "wanted"),
    [(48, 4, "go under"), (48, 1, "tie"), (50, 4, "beat"), (7, 6, "tie")],
)
def test_a_duel_asks_for_what_would_help(tile, held, wanted):
    state = position("1 1", str(held), Ann=tile - 2, Bob=tile).state
    assert prompt(state) == f"throw one die to {wanted} Ann's {held}"
    assert ("Death" in duel_note(state)) == (tile != 7)


def recap(history, seat):
    return [line.text(history.setup.names) for line in since_last_turn(history.steps, seat)]


def test_the_recap_has_your_own_turn_and_what_others_did_to_you():
    setup = setup_of(Ann=24, Bob=15, Cy=1)
    answers = ["2 3", "2 3", "Ann", "3 4", "Ann"]
    told = [
        "You went from 24 to 32 (Chariot).",
        "Bob's Emperor moved you back to 30.",
        "Cy's Magician swapped you from 30 to 8.",
    ]
    assert recap(played(setup, *answers), 0) == told
    assert recap(played(setup, *answers, "1 1"), 0) == told  # in mid-turn, on an arrow
    assert recap(played(setup), 0) == recap(played(setup, "2 3"), 1) == []


@pytest.mark.parametrize(
    ("tile", "answers", "words"),
    [
        (1, ["3 4", "1 1", "2"], "You went from 1 to 8 and back to 1 (Magician)."),
        (59, ["2 3", "1 1"], "You went from 59 to 64 and back to 59 (Tower)."),
        (85, ["1 1", "1 1"], "You went from 85 to 86 and back to 85."),
    ],
)
def test_a_pawn_that_came_back_did_not_stay(tile, answers, words):
    assert recap(played(setup_of(Ann=tile, Bob=1), *answers), 0)[0] == words


def test_the_recap_tells_of_a_lost_roll_and_of_a_card_that_slept():
    lost = played(setup_of(Ann=86, Bob=1, rules={"ending": "exact"}), "6", "1 1")
    assert recap(lost, 0) == ["You stayed on 86."]
    free = setup_of(Ann=41, Bob=1, rules={"move": "either"})
    assert recap(played(free, "2 5", "low", "1 1", "low"), 0) == [
        "You went from 41 to 43 (Justice asleep)."
    ]


def test_the_recap_reaches_back_over_a_skipped_turn():
    history = played(setup_of(Ann=9, Bob=20), "2 2", "1 1", "1 1")
    assert recap(history, 0) == [
        "You went from 9 to 13 (Priestess).",
        "You sat out a turn for the High Priestess.",
    ]


@settings(max_examples=15)
@given(setups(), st.integers())
def test_any_position_has_these_words(setup, seed):
    steps = random_game(setup, seed, 60).steps
    for number, step in enumerate(steps, 1):
        seat = step.state.turn
        lines = [*since_last_turn(steps[:number], seat), *threats(step.state, seat)]
        assert all(line.text(setup.names).isascii() for line in lines)
        assert "  " not in (winning_throws(step.state) or "")


def test_a_throw_says_how_lucky_it_was_and_what_else_could_have_come():
    state = position(Ann=40, Bob=70).state
    verdict, best = throw_luck(state, Throw(0, (5, 4)))
    assert verdict.startswith("Unlucky: -")
    assert verdict.endswith("no throw was worse.")
    assert best.startswith("Best was a 3 (Justice, to 70): ")
    verdict, worst = throw_luck(state, Throw(0, (2, 1)))
    assert verdict.startswith("Lucky: +")
    assert worst.startswith("Worst was a 9 (Death, to 1): ")
