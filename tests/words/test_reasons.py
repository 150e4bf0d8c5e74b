from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Choice, Throw, apply, cards
from engine.odds import option_chances
from fool_tui.analysis.choices import decision_at, hint_reason
from fool_tui.storage.recording import parse_game
from fool_tui.storage.records import Header, pack_event, pack_header
from fool_tui.words.reasons import reason
from fool_tui.words.spread import spread_of
from tests.support.files import framed
from tests.support.games import played, position, random_game, setup_of
from tests.support.random_setups import setups

FREE = {"move": "either"}
HOMEWARD = {"homeward": True}


def last_reason(history):
    records = [pack_header(Header(history.setup)), *map(pack_event, history.events)]
    return decision_at(parse_game(framed(records)), history.count).reason


@pytest.mark.parametrize(
    ("dice", "starts", "worse", "words"),
    [
        ("4 6", (76, 1), "high", "Moving 4 wins the game."),
        ("1 2", (40, 70), "low", "Moving 3 reaches Justice (swap with Bob on 70)."),
        ("2 3", (38, 9), "both", "Moving 2 avoids Justice (swap with Bob on 9)."),
        ("1 2", (1, 1), "low", "Moving 3 reaches the Fool (roll again)."),
        ("3 5", (50, 13), "high", "Moving 8 takes you to 58, 3 tiles further than moving 5."),
        ("2 5", (44, 53), "high", "Moving 7 avoids Death (back to 1)."),
        (
            "5 6",
            (71, 63),
            "both",
            "Moving 6 raises your chance of a win within two throws: 41%, "
            "against 13% after moving 11.",
        ),
        (
            "1 6",
            (44, 30),
            "low",
            "Moving 7 cuts your risk of Death with the next throw: 0%, against 17% after moving 1.",
        ),
        (
            "5 6",
            (31, 75),
            "both",
            "Moving 6 raises your chance of steering to a swap at Justice: 26%, "
            "against 0% after moving 11.",
        ),
        (
            "2 3",
            (82, 80),
            "both",
            "Moving 2 raises your chance of a win with the next throw: 44%, "
            "against 6% after moving 5.",
        ),
    ],
)
def test_a_mistake_has_its_main_reason(dice, starts, worse, words):
    history = played(setup_of(Ann=starts[0], Bob=starts[1], rules=FREE), dice, worse)
    assert last_reason(history) == words


def test_a_move_that_holds_back_names_the_rival_who_waits_for_a_swap():
    state = position("2 5", Ann=52, Bob=3, rules=FREE | {"swap": "any"}).state
    words = "Moving 2 holds you back while Bob has a 72% chance to swap at Justice."
    assert reason(state, "low", "both") == words  # onto a backward arrow


def test_a_choice_of_player_says_what_it_does_to_them():
    state = position("3 4", Ann=13, Bob=51, Cy=57).state
    assert reason(state, "Bob", "Cy") == "Choosing Bob sends Bob to Death."
    state = position("3 4", Ann=65, Bob=84, Cy=85, pawns={1: HOMEWARD, 2: HOMEWARD}).state
    assert reason(state, "Bob", "Cy") == "Choosing Bob avoids handing Cy the game."


def test_a_chance_in_a_reason_is_the_share_of_the_36_throws():
    state = position("2 3", "low", "1 2", "low", Ann=82, Bob=1, rules=FREE).state
    wins = 0
    for faces in [(one, two) for one in range(1, 7) for two in range(1, 7)]:
        asked = apply(state, Throw(0, faces))[0]
        wins += any(apply(asked, Choice(0, one))[0].winner == 0 for one in asked.question.options)
    assert f"{wins / 36:.0%}" == "44%"


def test_the_best_choice_needs_no_reason_and_a_hint_has_one():
    history = played(setup_of(Ann=40, Bob=70, rules=FREE), "1 2", "both")
    assert last_reason(history) == ""
    state = history.steps[1].state
    assert hint_reason(state, option_chances(state)).startswith("Moving 3 reaches Justice")
    level = {"low": 0.5, "high": 0.505, "both": 0.501}
    assert hint_reason(state, level) == "There is less than a point between the options."


@settings(max_examples=6)
@given(setups(), st.integers())
def test_any_game_has_reasons_and_a_spread(setup, seed):
    history = random_game(setup, seed, 40)
    for step in history.steps:
        for options in permutations(step.state.question.options[:2] if step.state.question else ()):
            if options:
                assert reason(step.state, *options).endswith(".")
    for drawn in spread_of(history, 0):
        assert drawn.sentence.text(setup.names).startswith("In turn ")


def test_the_spread_has_the_three_cards_that_did_most_in_game_order():
    # Ann meets the Fool, the Magician, the Tower, the Star and the Sun.
    answers = "1 2", "2 2", "1 3", "3 3", "1 1", "5 5", "1 3", "2 2", "1 1", "5 6", "1 2", "2 2"
    history = played(setup_of(Ann=1, Bob=58), *answers)
    assert history.state.winner == 0
    drawn = spread_of(history, 0)
    assert [one.card for one in drawn] == [cards.FOOL, cards.MAGICIAN, cards.TOWER]
    assert [one.gain > 0 for one in drawn] == [True, True, False]
    assert (
        drawn[1]
        .sentence.text(history.setup.names)
        .startswith(
            "In turn 1, the Magician swapped you on 8 with Bob on 58. It made your chance 6"
        )
    )


def test_a_card_that_slept_is_not_in_the_spread():
    assert spread_of(played(setup_of(Ann=41, Bob=70, rules=FREE), "2 5", "low"), 0) == []
