import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Board, Choice, History, Refusal, Throw, apply, fold, start
from engine import happenings as h
from engine.cards import CARD_AT
from engine.outlook import _best, _is_far_from_home, reach, throws, throws_that_win
from tests.support.games import played, random_game, setup_of
from tests.support.random_setups import setups

games = st.builds(lambda setup, seed: random_game(setup, seed, 20_000), setups(), st.integers())
events = st.builds(
    Throw, st.integers(-1, 6), st.lists(st.integers(0, 7), max_size=3).map(tuple)
) | st.builds(Choice, st.integers(-1, 6), st.sampled_from(["P0", "P1", "half", "forward", ""]))


@settings(max_examples=60)
@given(games)
def test_a_game_ends_and_refolds_to_the_live_state(history):
    state = history.state
    assert state.question is None
    assert state.pawns[state.winner][:2] == (82, True)
    assert fold(history.setup, history.events) == state
    assert History(history.setup, history.events).steps == history.steps


@settings(max_examples=120)
@given(games)
def test_every_position_is_sound(history):
    for _, state, _ in history.steps[:-1]:
        question = state.question
        for pawn in state.pawns:
            assert 1 <= pawn.tile <= 86
            assert not pawn.homeward or pawn.tile > 82
            assert pawn.homeward or pawn.tile < 86
        assert bool(question.dice) != (len(question.options) > 1)
        if question.kind == "duel":
            tile = state.pawns[question.seat].tile
            assert tile == state.pawns[question.rival].tile
            assert tile not in CARD_AT


@settings(max_examples=60)
@given(games)
def test_the_happenings_account_for_every_move(history):
    tiles = [pawn.tile for pawn in history.steps[0].state.pawns]
    for _, state, happenings in history.steps:
        for happening in happenings:
            if isinstance(happening, h.Moved):
                assert tiles[happening.seat] == happening.start
                tiles[happening.seat] = [happening.start, *happening.path][-1]
                assert len(happening.path) <= max(abs(happening.steps), 1)
            elif isinstance(happening, h.Swapped):
                tiles[happening.seat] = happening.tile
                tiles[happening.other] = happening.other_tile
        assert tiles == [pawn.tile for pawn in state.pawns]
        acted = [a for a in happenings if isinstance(a, h.TileActed) and not a.copied]
        assert len(set(acted)) == len(acted)


@settings(max_examples=40)
@given(setups(), st.integers(0, 40), st.lists(events, min_size=10, max_size=20))
def test_an_event_is_taken_or_refused_and_never_changes_the_old_state(setup, count, tries):
    state = random_game(setup, 1, count).state
    kept = pickle.loads(pickle.dumps(state))
    for event in tries:
        try:
            after = apply(state, event)
        except Refusal:
            pass
        else:
            assert event.seat == state.question.seat
            assert after == apply(kept, event)
        assert state == kept


def test_reach_gives_each_landing_with_its_chance():
    chances = reach(played(setup_of(Ann=1, Bob=1)).state)
    assert chances == pytest.approx({1 + n: (6 - abs(n - 7)) / 36 for n in range(2, 13)})


def test_reach_leaves_out_a_lost_roll():
    state = played(setup_of(Ann=86, Bob=1, rules={"ending": "exact"})).state
    assert reach(state) == pytest.approx(dict.fromkeys([82, 83, 84, 85], 1 / 6))


@given(setups(), st.integers())
def test_no_throw_wins_for_a_pawn_that_is_taken_to_be_too_far_from_home(setup, seed):
    for step in random_game(setup, seed, 120).steps:
        question = step.state.question
        if question and question.kind in ("roll", "arrow") and _is_far_from_home(step.state):
            for faces, _ in throws(step.state):
                throw, seat = Throw(question.seat, faces), question.seat
                assert not _best(step.state, throw, lambda end, _, seat=seat: end.winner == seat)


def test_a_chain_of_footsteps_can_win_from_far_away():
    board = Board("Long steps", footsteps={54: 12, 66: 12, 78: 12})
    state = start(setup_of(board, Ann=42, Bob=1))
    assert [sum(faces) for faces, _ in throws_that_win(state)] == [12]
