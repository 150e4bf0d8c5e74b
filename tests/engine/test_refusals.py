import pytest

from engine import (
    Board,
    Choice,
    History,
    HouseRules,
    Player,
    Refusal,
    Setup,
    SetupError,
    Throw,
    make_bot,
)
from engine import history as history_module
from tests.support.games import played, setup_of

ROLL = (setup_of(Ann=1, Bob=1, Cy=1),)
CHOICE = (*ROLL, "3 4")
ARROW = (*ROLL, "4 5")
OVER = (setup_of(Ann=86, Bob=1), "2 2")
REFUSALS = {
    "out of turn": (ROLL, Throw(1, (1, 2)), "for Ann to answer, not Bob"),
    "no such seat": (ROLL, Throw(7, (1, 2)), "not seat 7"),
    "a negative seat": (ROLL, Throw(-3, (1, 2)), "not seat -3"),
    "a seat that is no number": (ROLL, Throw(False, (1, 2)), "not seat False"),
    "a face of seven": (ROLL, Throw(0, (7, 1)), "1 to 6, not 7"),
    "a face of nought": (ROLL, Throw(0, (1, 0)), "1 to 6, not 0"),
    "a face that is no whole number": (ROLL, Throw(0, (1.0, 2)), "not 1.0"),
    "faces in a list": (ROLL, Throw(0, [1, 2]), "must be a tuple"),
    "one die for a roll": (ROLL, Throw(0, (3,)), "two dice, not 1"),
    "two dice for an arrow": (ARROW, Throw(0, (3, 4)), "one die, not 2"),
    "a choice for a throw": (ROLL, Choice(0, "Bob"), "must throw"),
    "a throw for a choice": (CHOICE, Throw(0, (1, 2)), "must choose.*Bob, Cy"),
    "choosing oneself": (CHOICE, Choice(0, "Ann"), "'Ann' is not an option.*Bob, Cy"),
    "declining": (CHOICE, Choice(0, ""), "not an option"),
    "after the win": (OVER, Throw(1, (1, 2)), "Ann has won"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_gives_its_reason_and_changes_nothing(name):
    game, event, reason = REFUSALS[name]
    history = played(*game)
    before = list(history.steps)
    with pytest.raises(Refusal, match=reason):
        history.append(event)
    assert history.steps == before


def test_a_history_has_a_limit(monkeypatch):
    monkeypatch.setattr(history_module, "MAX_EVENTS", 1)
    with pytest.raises(Refusal, match="limit of 1 events"):
        played(*ROLL, "1 1", "2 2")


@pytest.mark.parametrize("count", [-1, 1])
def test_a_history_rewinds_only_to_its_own_events(count):
    with pytest.raises(Refusal, match="can't go back"):
        History(*ROLL).rewind(count)


BAD_SETUPS = {
    "one player": (lambda: setup_of(Ann=1), "2 to 6 players, not 1"),
    "a seventh player": (lambda: Setup([Player(name) for name in "ABCDEFG"]), "not 7"),
    "one name twice": (lambda: Setup([Player("Ann"), Player(" ANN ")]), "two players are named"),
    "one name in two spellings": (lambda: Setup([Player("é"), Player("e\u0301")]), "are named"),
    "one pawn twice": (lambda: Setup([Player(n, pawn="gem") for n in "AB"]), "have the gem"),
    "an empty name": (lambda: Player("  "), "can't be empty"),
    "an invisible name": (lambda: Player("\u200b"), "can't be empty"),
    "a long name": (lambda: Player("x" * 41), "at most 40"),
    "an escape code in a name": (lambda: Player("A\x1b[2J"), "control characters"),
    "a name that turns the line round": (lambda: Player("A\u202eB"), "control characters"),
    "a name that is no text": (lambda: Player(3), "must be text"),
    "an unknown pawn": (lambda: Player("Ann", pawn="hat"), "unknown pawn 'hat'"),
    "an unknown level": (lambda: Player("Ann", bot="god"), "unknown bot level"),
    "an unknown bot": (lambda: make_bot("god"), "unknown bot level"),
    "a start off the board": (lambda: Player("Ann", start=87), "can't start on 87"),
    "an unknown house rule": (lambda: HouseRules.from_mapping({"duel": "no"}), "ending, death"),
    "an unknown value": (lambda: HouseRules(ending="soft"), "bounce, stop, exact"),
    "a footstep on an Arcana": (lambda: Board("B", {49: 1}), "Arcana, Death"),
    "a footstep on the start": (lambda: Board("B", {1: 1}), "the start"),
    "an arrow on the way home": (lambda: Board("B", arrows={83: "forward"}), "way home"),
    "a tile off the board": (lambda: Board("B", {87: 1}), "1 to 86"),
    "thirteen steps": (lambda: Board("B", {2: 13}), "1 to 12 steps"),
    "no steps": (lambda: Board("B", {2: 0}), "1 to 12 steps"),
    "an arrow sideways": (lambda: Board("B", arrows={2: "left"}), "not 'left'"),
    "two things on a tile": (lambda: Board("B", {2: 1}, {2: "forward"}), "both"),
}


@pytest.mark.parametrize("name", BAD_SETUPS)
def test_a_bad_setup_names_its_cause(name):
    make, cause = BAD_SETUPS[name]
    with pytest.raises(SetupError, match=cause) as caught:
        make()
    assert str(caught.value).isprintable()


def test_every_player_gets_a_pawn_of_their_own():
    setup = Setup([Player("A"), Player("B", pawn="coin"), Player("C")])
    assert [player.pawn for player in setup.players] == ["thimble", "coin", "gem"]


def test_a_board_is_not_changed_through_the_callers_dictionary():
    footsteps = {2: 1}
    board = Board("B", footsteps)
    footsteps[2] = 9
    assert board.footsteps == {2: 1}
