"""Each ruling by name."""

import pytest

from engine import Board, Pawn, cards
from engine import happenings as h
from tests.support.games import position

SHIELD = {"shield": True}
HOMEWARD = {"homeward": True}


def kinds(step):
    return [type(happening) for happening in step.happenings]


def test_players_begin_on_one_in_seat_order():
    state = position(Ann=1, Bob=1, Cy=1).state
    assert (state.pawns, state.question.seat, state.question.dice) == ((Pawn(1),) * 3, 0, 2)


def test_no_move_goes_below_one():
    step = position("6 6", "backward", Ann=5, Bob=30, pawns={0: {"owed": cards.DEVIL}})
    assert step.state.tiles["Ann"] == 1


def test_passing_the_world_on_the_way_out_is_enough():
    assert position("2 3", Ann=81, Bob=1).state.pawns[0] == Pawn(86, homeward=True)


def test_a_pawn_beyond_the_world_is_outward_until_it_touches_the_end():
    assert position("1 2", Ann=81, Bob=1).state.pawns[0] == Pawn(84)
    assert position("2 2", Ann=84, Bob=1).state.pawns[0] == Pawn(84, homeward=True)


def test_a_homeward_pawn_below_the_world_is_outward_again():
    assert position("2 3", Ann=86, Bob=1).state.pawns[0] == Pawn(81)


def test_a_pawn_comes_to_rest_before_the_tile_acts():
    step = position("3 3", Ann=86, Bob=1)
    assert step.happenings.index(h.Turned(0, False)) < step.happenings.index(h.TileActed(0, 80))
    assert step.state.pawns[0] == Pawn(86, homeward=True)


def test_a_win_stops_everything_else():
    step = position("1 1", Ann=73, Bob=83, Cy=83, pawns={1: HOMEWARD, 2: HOMEWARD})
    assert (step.state.winner, step.state.tiles["Cy"], step.happenings[-1]) == (1, 83, h.Won(1))


def test_losing_a_duel_can_win_the_game():
    assert position("1 2", "1", "6", Ann=86, Bob=83).state.winner == 0


@pytest.mark.parametrize(("ending", "tile"), [("bounce", 84), ("stop", 86), ("exact", 86)])
def test_the_ending_rules_a_shift_too(ending, tile):
    assert position("1 1", Ann=23, Bob=86, rules={"ending": ending}).state.tiles["Bob"] == tile


def test_the_exact_ending_loses_only_a_roll_that_overshoots():
    rules = {"ending": "exact"}
    lost = position("5", Ann=86, Bob=86, rules=rules)
    assert (lost.state.tiles["Ann"], lost.state.turn, h.DuelBegan in kinds(lost)) == (86, 1, False)
    pushed = position("1 1", Ann=18, Bob=83, pawns={1: HOMEWARD}, rules=rules)
    assert pushed.state.pawns[1] == Pawn(81)


def test_a_shift_wakes_no_tile_and_starts_no_duel():
    step = position("1 1", board=Board("B", {32: 5}), Ann=27, Bob=32)
    assert (step.state.tiles["Ann"], step.state.question.kind) == (32, "roll")


def test_a_tile_acts_once_between_two_throws():
    step = position("1 1", board=Board("B", {81: 10}), Ann=79, Bob=1)
    assert step.state.tiles["Ann"] == 81
    assert h.Fizzled(0, "acted already") in step.happenings


def test_a_pawn_resting_on_a_spent_footstep_duels_there():
    step = position("1 1", board=Board("B", {81: 10}), Ann=79, Bob=81)
    assert h.DuelBegan(0, 1, 81) in step.happenings


def test_an_arrows_die_is_a_throw_so_a_tile_may_act_again():
    step = position("1 1", "2", board=Board("B", {26: 2}, {28: "backward"}), Ann=24, Bob=1)
    assert h.TileActed(0, 26) in step.happenings
    assert step.state.tiles["Ann"] == 24


def test_judgement_repeats_an_arrows_die():
    step = position("3 3", "1", board=Board("B", arrows={79: "forward"}), Ann=73, Bob=1)
    assert step.state.tiles["Ann"] == 81


def test_judgement_repeats_the_full_total_after_temperance():
    step = position("3 3", "half", Ann=77, Bob=1, pawns={0: {"owed": cards.TEMPERANCE}})
    assert step.state.tiles["Ann"] == 86


def test_a_footstep_follows_a_bounce_backward():
    assert position("5 5", board=Board("B", {81: 2}), Ann=81, Bob=1).state.tiles["Ann"] == 79


def test_a_pawn_passing_through_a_footstep_does_not_duel_there():
    assert h.DuelBegan not in kinds(position("2 3", Ann=1, Bob=6))


def test_a_pawn_that_death_takes_from_a_footstep_leaves_no_duel_behind():
    step = position("2 2", "2", Ann=50, Bob=52)
    assert step.state.tiles == {"Ann": 1, "Bob": 52}
    assert (step.state.question.seat, step.state.question.kind) == (1, "roll")


def test_the_duels_rival_is_the_first_after_the_lander():
    step = position("1 1", "1 1", Ann=27, Bob=30, Cy=32)  # the Chariot puts Ann on 32 too
    assert h.DuelBegan(1, 2, 32) in step.happenings


def test_the_duels_winner_moves_before_its_loser():
    step = position("1 1", "2", "5", Ann=5, Bob=7)
    assert [(m.seat, m.end) for m in step.happenings if isinstance(m, h.Moved)] == [(1, 8), (0, 6)]


def test_what_is_owed_follows_the_player():
    step = position("1 1", "1 1", Ann=34, Bob=41)  # Justice moves the Hermit's pawn to 43
    assert step.state.tiles == {"Ann": 45, "Bob": 36}


@pytest.mark.parametrize(
    ("start", "answers", "after"),
    [(11, [], 13), (57, [], 59), (62, [], 64), (44, [], 46), (14, [], 16), (5, ["1", "6"], 7)],
    ids=["priestess", "devil", "tower", "hanged man", "backward arrow", "lost duel"],
)
def test_a_shield_cancels_the_landers_penalty(start, answers, after):
    state = position("1 1", *answers, Ann=start, Bob=7, pawns={0: SHIELD}).state
    assert (state.pawns[0], state.question.kind) == (Pawn(after), "roll")


@pytest.mark.parametrize(
    ("start", "after"), [(18, 30), (73, 30), (70, 31)], ids=["emperor", "sun", "moon but her pull"]
)
def test_a_shield_cancels_a_rivals_penalty(start, after):
    assert position("1 1", Ann=start, Bob=30, pawns={1: SHIELD}).state.pawns[1] == Pawn(after)


def test_a_swap_and_the_moons_pull_are_no_penalties():
    assert position("1 1", Ann=6, Bob=60, pawns={1: SHIELD}).state.pawns[1] == Pawn(8, shield=True)
    pulled = position("1 1", "Cy", Ann=70, Bob=78, Cy=5, pawns={1: SHIELD})
    assert pulled.state.pawns[1] == Pawn(77, shield=True)


def test_a_cancelled_arrow_leaves_the_pawn_at_rest_to_duel():
    assert h.DuelBegan(0, 1, 16) in position("1 1", Ann=14, Bob=16, pawns={0: SHIELD}).happenings


def test_a_homeward_shield_is_neither_used_nor_lost():
    state = position("1 1", Ann=73, Bob=86, pawns={1: SHIELD}).state
    assert state.pawns[1] == Pawn(85, homeward=True, shield=True)


def test_a_shield_is_spent_even_on_tile_one():
    assert position("1 1", Ann=73, Bob=1, pawns={1: SHIELD}).state.pawns[1] == Pawn(1)


def test_overriding_death_leaves_the_shield():
    assert position("1 1", Ann=47, Bob=5, pawns={0: SHIELD}).state.pawns[0] == Pawn(1, shield=True)


def test_the_hierophant_is_never_the_last_tile():
    step = position("1 1", "1 1", Ann=21, Bob=21, last=cards.CHARIOT.tile)
    assert step.state.tiles == {"Ann": 26, "Bob": 26}


def test_a_blocked_tile_counts_as_the_last():
    step = position("1 1", "1 1", Ann=62, Bob=21, pawns={0: SHIELD})
    assert step.state.tiles == {"Ann": 64, "Bob": 18}


def test_death_taking_a_shifted_pawn_counts_as_the_last_tile():
    step = position("1 1", "Cy", "1 1", Ann=18, Bob=21, Cy=51)
    assert step.state.tiles == {"Ann": 20, "Bob": 1, "Cy": 1}


def test_the_hierophants_moon_still_pulls_toward_her_own_tile():
    step = position("1 1", "Bob", Ann=21, Bob=10, Cy=40, last=cards.MOON.tile)
    assert step.state.tiles == {"Ann": 23, "Bob": 8, "Cy": 41}


def test_a_copied_tile_has_not_itself_acted():
    step = position("1 1", board=Board("B", {27: 4}), Ann=21, Bob=1, last=27)
    assert step.state.tiles["Ann"] == 31


def test_an_arrow_is_thrown_before_any_duel_and_a_forward_one_is_no_penalty():
    state = position("1 1", Ann=32, Bob=34, pawns={0: SHIELD}).state
    assert (state.question.kind, state.pawns[0]) == ("arrow", Pawn(34, shield=True))


def test_the_hierophants_overriding_death_ignores_a_shield():
    step = position("1 1", Ann=21, Bob=5, pawns={0: SHIELD}, last=cards.DEATH.tile)
    assert step.state.pawns[0] == Pawn(1, shield=True)


@pytest.mark.parametrize(
    ("start", "roll", "turns"),
    [(1, "1 1", []), (84, "2 2", [True]), (85, "5 5", [False]), (86, "1 1", [])],
    ids=["outward", "a bounce", "a bounce below the world", "homeward"],
)
def test_a_change_of_facing_is_told(start, roll, turns):
    happenings = position(roll, Ann=start, Bob=30).happenings
    assert [turn.homeward for turn in happenings if isinstance(turn, h.Turned)] == turns


def test_a_homeward_pawn_that_bounces_stays_homeward_without_a_word():
    assert h.Turned not in kinds(position("1 1", Ann=15, Bob=86))
