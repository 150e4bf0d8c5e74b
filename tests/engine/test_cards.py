"""Each card by name. Ann is seat 0, and "1 1" from two tiles before lands her on it."""

import re
from pathlib import Path

import pytest

from engine import Board, Pawn, cards
from engine import happenings as h
from fool_tui.words.tiles import tile_title
from tests.support.games import position

SHIELD = {"shield": True}


def tiles(step):
    return tuple(pawn.tile for pawn in step.state.pawns)


def asked(step):
    return step.state.question.seat, step.state.question.kind


def test_a_landing_meets_a_card_on_just_the_tiles_that_the_rules_page_gives():
    page = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
    stated = {int(tile): name for tile, name in re.findall(r"^\| (\d+) \| (.+?) \|", page, re.M)}
    met = {}
    for tile in range(3, 87):
        step = position("1 1", Ann=tile - 2, Bob=1, board=Board("Bare"))
        if any(isinstance(each, h.TileActed) for each in step.happenings):
            met[tile] = tile_title(step.state.setup.board, tile)
    assert len(met) == 22
    assert met.keys() == stated.keys()
    assert all(met[tile].endswith(name) for tile, name in stated.items())


@pytest.mark.parametrize("card", [cards.FOOL, cards.WHEEL], ids=lambda card: card.name)
def test_the_fool_and_the_wheel_roll_two_dice_again_in_the_same_turn(card):
    state = position("1 1", Ann=card.tile - 2, Bob=1).state
    assert (state.question.seat, state.question.dice, state.question.card) == (0, 2, card)
    assert state.turn_number == 1


def test_the_magician_swaps_tiles_and_leaves_each_status_with_its_owner():
    pawns = {0: SHIELD, 2: {"owed": cards.TEMPERANCE}}
    state = position("1 1", "Cy", Ann=6, Bob=30, Cy=64, pawns=pawns).state
    assert state.pawns == (Pawn(64, shield=True), Pawn(30), Pawn(8, owed=cards.TEMPERANCE))


def test_the_magician_leaves_facing_to_the_way_home():
    state = position("1 1", Ann=6, Bob=84, pawns={1: {"homeward": True}}).state
    assert state.pawns == (Pawn(84, homeward=False), Pawn(8, homeward=False))


def test_the_high_priestess_skips_one_turn_which_still_counts():
    step = position("1 1", "1 1", Ann=11, Bob=1)
    assert h.TurnSkipped(0, cards.HIGH_PRIESTESS) in step.happenings
    assert (asked(step), step.state.turn_number) == ((1, "roll"), 4)
    assert asked(position("1 1", "1 1", "1 1", Ann=11, Bob=1)) == (0, "roll")


def test_the_empress_moves_everyone_in_turn_order_from_the_lander():
    step = position("1 1", "1 1", Ann=1, Bob=15, Cy=50)
    moved = [m.seat for m in step.happenings if getattr(m, "cause", None) == cards.EMPRESS]
    assert (moved, tiles(step)) == ([1, 2, 0], (4, 18, 51))


def test_the_emperor_offers_the_others_in_turn_order_and_sends_one_back():
    start = {"Ann": 1, "Bob": 18, "Cy": 50}
    assert position("1 1", "1 1", **start).state.question.options == ("Cy", "Ann")
    assert tiles(position("1 1", "1 1", "Cy", **start)) == (3, 20, 48)


@pytest.mark.parametrize(
    ("last", "answers", "expected"),
    [
        (cards.MAGICIAN.tile, [], (60, 23)),
        (cards.EMPRESS.tile, [], (24, 61)),
        (cards.EMPEROR.tile, [], (23, 58)),
        (cards.LOVERS.tile, [], (25, 62)),
        (cards.JUSTICE.tile, [], (60, 23)),
        (cards.HANGED_MAN.tile, ["1 1"], (22, 60)),
        (cards.DEATH.tile, [], (1, 60)),
        (cards.TOWER.tile, [], (18, 60)),
        (cards.STAR.tile, [], (24, 60)),
        (cards.SUN.tile, [], (23, 59)),
        (cards.JUDGEMENT.tile, [], (27, 62)),  # lands on the Lovers
        (10, ["3"], (26, 60)),
        (16, ["2"], (21, 60)),
    ],
)
def test_the_hierophant_copies_the_last_tile_from_his_own(last, answers, expected):
    assert tiles(position("1 1", *answers, Ann=21, Bob=60, last=last)) == expected


def test_the_lovers_move_the_lander_first():
    step = position("1 1", "Cy", Ann=23, Bob=1, Cy=50)
    assert [(m.seat, m.end) for m in step.happenings if isinstance(m, h.Moved)] == [
        (0, 27),
        (2, 52),
    ]


def test_the_chariot_shifts_three():
    assert tiles(position("1 1", Ann=27, Bob=1)) == (32, 1)


def test_strength_gives_one_shield_and_no_second():
    assert position("1 1", Ann=31, Bob=1).state.pawns[0].shield
    again = position("1 1", Ann=31, Bob=1, pawns={0: SHIELD})
    assert again.state.pawns[0] == Pawn(33, shield=True)
    assert h.Fizzled(0, "has shield") in again.happenings


def test_the_hermit_shifts_two_in_place_of_a_roll_and_starts_no_duel():
    step = position("1 1", "1 2", Ann=34, Bob=35)
    assert (tiles(step), asked(step)) == ((38, 38), (1, "roll"))
    assert step.state.pawns[0].owed is None


def test_justice_swaps_the_last_seat_with_the_first():
    assert tiles(position("1 1", "1 1", "1 1", Ann=1, Bob=5, Cy=41)) == (43, 7, 3)


def test_the_hanged_man_shifts_three_back_and_rolls_again():
    step = position("1 1", Ann=44, Bob=1)
    assert (tiles(step), asked(step)) == ((43, 1), (0, "roll"))


@pytest.mark.parametrize("death", ["override", "ordinary"])
def test_death_sends_a_lander_to_the_start_with_no_duel_there(death):
    step = position("1 1", Ann=47, Bob=1, rules={"death": death})
    assert (tiles(step), asked(step)) == ((1, 1), (1, "roll"))


@pytest.mark.parametrize(("option", "tile"), [("full", 63), ("half", 60)])
def test_temperance_asks_after_the_throw(option, tile):
    answers = ("1 1", "1 1", "3 4")
    question = position(*answers, Ann=54, Bob=1).state.question
    assert (question.seat, question.options) == (0, ("full", "half"))
    assert position(*answers, option, Ann=54, Bob=1).state.pawns[0] == Pawn(tile)


def test_temperance_touches_only_the_first_throw():
    step = position("2 2", "half", "1 1", Ann=38, Bob=1, pawns={0: {"owed": cards.TEMPERANCE}})
    assert (tiles(step), asked(step)) == ((44, 1), (1, "roll"))


@pytest.mark.parametrize(("option", "tile"), [("forward", 63), ("backward", 55)])
def test_the_devil_lets_the_next_player_steer(option, tile):
    answers, start = ("1 1", "1 1", "1 1", "2 2"), {"Ann": 57, "Bob": 1, "Cy": 5}
    question = position(*answers, **start).state.question
    assert (question.seat, question.options) == (1, ("forward", "backward"))
    assert position(*answers, option, **start).state.pawns[0] == Pawn(tile)


def test_the_tower_shifts_five_back():
    assert position("1 1", Ann=62, Bob=1).state.pawns[0] == Pawn(59)


def test_the_star_finds_a_free_plain_tile_on_the_way_home_too():
    board = Board("Crowded", dict.fromkeys([70, 71, 73, 74, 76, 77, 78, 79, 81], 1))
    assert tiles(position("1 1", board=board, Ann=67, Bob=83)) == (84, 83)
    full = position("1 1", board=board, Ann=67, Bob=83, Cy=84, Di=85, Ed=86)
    assert (tiles(full)[0], h.Fizzled(0, "no free tile") in full.happenings) == (69, True)


def test_the_moon_pushes_then_pulls_all_but_those_on_her_tile():
    assert tiles(position("1 1", "Bob", Ann=70, Bob=75, Cy=72, Di=71)) == (72, 72, 72, 72)
    assert tiles(position("1 1", "Cy", Ann=70, Bob=78, Cy=72)) == (72, 77, 70)


def test_the_sun_pushes_everyone_else():
    assert tiles(position("1 1", Ann=73, Bob=75, Cy=30)) == (75, 74, 29)


def test_judgement_moves_again_and_lands():
    assert position("1 1", Ann=78, Bob=1).state.pawns[0] == Pawn(86, homeward=True)  # the World
    assert asked(position("1 2", Ann=77, Bob=83)) == (0, "duel")


def test_the_world_sends_an_outward_pawn_to_the_far_end_with_no_duel():
    step = position("1 1", Ann=80, Bob=86)
    assert (step.state.pawns[0], asked(step)) == (Pawn(86, homeward=True), (1, "roll"))
