import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import CLASSIC, Board, HouseRules, cards
from engine import happenings as h
from fool_tui.words.narrator import is_retold, log_lines, narrate, story
from fool_tui.words.outcomes import option_outcome
from fool_tui.words.prompts import pawn_status, prompt
from fool_tui.words.rules import rule_sections, section_lines
from fool_tui.words.tiles import numeral, tile_effect, tile_title
from tests.support.games import played, position, random_game, setup_of
from tests.support.random_setups import setups


def test_each_move_is_told_with_its_cause():
    assert story(position("2 2", "2", Ann=50, Bob=1)) == [
        "Ann throws 2 for the arrow.",
        "The arrow moves Ann back from 54 to 52.",
        "The footstep moves Ann back from 52 to 49.",
        "Ann meets Death.",
        "Death moves Ann back from 49 to 1.",
        "Turn 2: Bob",
    ]


def test_a_bounce_and_a_win_are_told():
    assert story(position("4 5", Ann=81, Bob=1))[1:] == [
        "Ann walks from 81 up to 86 and back to 82.",
        "Ann wins!",
    ]


@pytest.mark.parametrize("name", ["{0}", "{", "[/", "[red]x", "%s", "灯里"])
def test_a_name_stays_text(name):
    step = played(setup_of(**{name: 1, "Bob": 1}), "1 1").steps[-1]
    assert story(step)[0] == f"{name} rolls 1+1 = 2."
    assert list(narrate(step)[0].parts()) == ["", 0, " rolls 1+1 = 2."]


@settings(max_examples=40)
@given(setups(), st.integers())
def test_any_game_has_words_for_every_move_question_and_option(setup, seed):
    for step in random_game(setup, seed, 300).steps:
        told = " ".join(story(step))
        assert told.isascii()
        assert ("wins" in told) == (step.state.winner is not None)
        for move in step.happenings:
            if isinstance(move, h.Moved):
                assert re.search(rf"{setup.names[move.seat]} [^.]*(to|on) {move.end}\b", told)
        if question := step.state.question:
            assert prompt(step.state)
            assert all(option_outcome(step.state, option) for option in question.options)


def logged(history):
    names, steps = history.setup.names, history.steps
    return [
        (line.turn, line.sentence.text(names))
        for number in range(len(steps))
        if not is_retold(steps, number)
        for line in log_lines(steps, number)
    ]


def test_the_screens_log_joins_a_throw_to_its_walk_but_not_to_a_rivals_choice():
    assert logged(played(setup_of(Ann=57, Bob=81), "1 1", "6 2", "1 1", "backward")) == [
        (1, "Ann rolls 1+1 and walks to 59."),
        (None, "Ann meets the Devil."),
        (None, story(position("1 1", Ann=57, Bob=1))[-2]),
        (2, "Bob rolls 6+2 and walks up to 86 and back to 83."),
        (None, "Bob turns for home: stop on 82 to win."),
        (3, "Ann rolls 1+1 = 2."),
        (None, "Bob chooses backward."),
        (None, "Ann walks back from 59 to 57."),
    ]


@settings(max_examples=25)
@given(setups(), st.integers())
def test_the_screens_log_numbers_each_turn_once(setup, seed):
    history = random_game(setup, seed, 200)
    turns = [turn for turn, _ in logged(history) if turn]
    assert turns == list(range(1, len(turns) + 1))
    assert history.state.turn_number - len(turns) in (0, 1)


def test_each_option_says_what_it_would_do():
    state = position("1 1", Ann=18, Bob=51, Cy=30, pawns={2: {"shield": True}}).state
    assert prompt(state) == "who goes 2 back?"
    assert option_outcome(state, "Bob") == "Bob to 49, Death: Bob to 1"
    assert option_outcome(state, "Cy") == "Cy's shield is spent"


def test_an_option_warns_of_a_rivals_victory():
    state = position("1 1", Ann=18, Bob=84, Cy=30, pawns={1: {"homeward": True}}).state
    assert option_outcome(state, "Bob") == "Bob to 82, victory for Bob"


def test_a_pawns_status_is_complete():
    state = position(Ann=86, Bob=1, pawns={0: {"shield": True, "owed": cards.HERMIT}}).state
    assert [pawn_status(pawn) for pawn in state.pawns] == [["homeward", "shield", "walks 2"], []]


def test_numerals():
    assert [numeral(cards.ARCANA[n]) for n in (0, 4, 10, 19, 21)] == ["0", "IV", "X", "XIX", "XXI"]


def test_every_tile_is_explained():
    effects = {tile: tile_effect(CLASSIC, HouseRules(), tile) for tile in range(1, 87)}
    assert len({effects[card.tile] for card in cards.ARCANA}) == 22
    assert (tile_title(CLASSIC, 61), tile_title(CLASSIC, 16)) == ("Footstep 5", "Backward arrow")
    assert all(text.isascii() and text.endswith(".") for text in effects.values())


def rules_text(board=CLASSIC, **rules):
    sections = rule_sections(board, HouseRules(**rules))
    return "\n".join(line for section in sections for line in section_lines(section))


def test_the_rules_open_briefly_and_name_every_card():
    text = rules_text()
    assert text.startswith("In a minute")
    assert text.isascii()
    assert all(f"{card.tile} {card.name}: " in text for card in cards.ARCANA)


def test_the_rules_follow_the_board_and_the_house_rules():
    text = rules_text(Board("Attic", {5: 9}), ending="exact", death="ordinary")
    assert "Tile 5: Footstep 9" in text
    assert "Tile 6" not in text
    assert "Homeward you throw one die" in text
    assert "the Devil, Death," in text
    assert "the Devil, Death," not in rules_text()
