"""The course of a turn, as one pure function: `apply`."""

from collections.abc import Iterable
from typing import assert_never

from engine.board import DIRECTIONS, HOME_TILE, LAST_TILE
from engine.cards import CARD_AT, CLAIMS, Card
from engine.effects import ON_CHOSEN_PLAYER, act
from engine.events import Event, Throw
from engine.happenings import (
    Chose,
    DuelBegan,
    DuelDecided,
    Fizzled,
    Happening,
    Threw,
    TurnBegan,
    TurnSkipped,
)
from engine.house_rules import HouseRules
from engine.play import GameWon, Play
from engine.refusals import check
from engine.setup import Setup
from engine.state import Pawn, Question, State

# The newest rules that this release can play. It rises when a rule is added or corrected.
RULES_VERSION = 3


def version_needed(rules: HouseRules) -> int:
    """The oldest rules version that plays this game the same, which is the one that is stored."""
    if rules.move == "total":
        return 1
    return 2 if rules.swap == "any" else 3


def start(setup: Setup) -> State:
    """The position before the first throw."""
    pawns = tuple(Pawn(player.start, player.start == LAST_TILE) for player in setup.players)
    play = Play(State(setup, pawns, turn=0, turn_number=1, question=None))
    play.ask_roll()
    return play.state()


def apply(state: State, event: Event) -> tuple[State, tuple[Happening, ...]]:
    """The state after the event, and what happened on the way. Raises Refusal."""
    question = check(state, event)
    play = Play(state)
    try:
        if isinstance(event, Throw):
            play.happenings.append(Threw(event.seat, event.faces, question))
            _throw(play, question, event.faces)
        else:
            play.happenings.append(Chose(event.seat, event.option, question))
            _choose(play, question, event.option)
        if play.landing:
            _land(play)
        while play.question is None:
            _next_turn(play)
    except GameWon:
        play.question = None
    return play.state(), tuple(play.happenings)


def fold(setup: Setup, events: Iterable[Event]) -> State:
    """The state that these events lead to."""
    state = start(setup)
    for event in events:
        state, _ = apply(state, event)
    return state


def steps_of(question: Question, option: str) -> int:
    """How far an option of Free will's question moves the pawn."""
    if option == "both":
        return question.held
    return min(question.faces) if option == "low" else max(question.faces)


def _throw(play: Play, question: Question, faces: tuple[int, ...]) -> None:
    total = sum(faces)
    if question.rival is not None:
        _duel(play, question, question.rival, total)
        return
    play.total = total
    pawn = play.pawns[play.turn]
    if question.kind == "arrow":
        play.walk(total * question.direction, "arrow")
    elif pawn.owed is not None:
        play.question = _question_of(play, pawn.owed, total)
    elif pawn.homeward:
        _move_by_roll(play, -total)
    elif play.setup.rules.move == "either":
        play.question = which_dice(play.turn, faces)
    else:
        play.walk(total, "roll")


def which_dice(seat: int, faces: tuple[int, ...]) -> Question:
    """Free will's question."""
    options = ("low", "both") if faces[0] == faces[1] else ("low", "high", "both")
    return Question(seat, "choice", 0, options, held=sum(faces), faces=faces)


def _question_of(play: Play, owed: Card, total: int) -> Question:
    """The choice that Temperance or the Devil asks for after a roll."""
    match claim := CLAIMS[owed]:
        case "halve":
            return Question(play.turn, "choice", 0, ("full", "half"), owed, total)
        case "steer":
            return Question(play.others()[0], "choice", 0, tuple(DIRECTIONS), owed, total)
        case "skip" | "walk":
            raise AssertionError(f"{owed.name} takes the whole turn, so nothing is rolled")
        case _:
            assert_never(claim)


def _choose(play: Play, question: Question, option: str) -> None:
    match about := question.about:
        case "move":
            play.total, play.one_die = question.held, option != "both"
            play.walk(steps_of(question, option), "roll")
        case "player":
            assert question.card
            ON_CHOSEN_PLAYER[question.card](play, question.card, play.setup.names.index(option))
        case "halving":
            steps = (question.held + 1) // 2 if option == "half" else question.held
            _move_as_owed(play, question, -steps if play.pawns[play.turn].homeward else steps)
        case "direction":
            _move_as_owed(play, question, question.held * DIRECTIONS[option])
        case "roll" | "arrow" | "duel" | "duel_reply":
            raise AssertionError("`check` refuses a choice when a throw is asked for")
        case _:
            assert_never(about)


def _move_as_owed(play: Play, question: Question, steps: int) -> None:
    play.pawns[play.turn] = play.pawns[play.turn]._replace(owed=None)
    play.total = question.held
    _move_by_roll(play, steps)


def _move_by_roll(play: Play, steps: int) -> None:
    pawn = play.pawns[play.turn]
    if pawn.homeward and play.setup.rules.ending == "exact" and pawn.tile + steps < HOME_TILE:
        play.happenings.append(Fizzled(play.turn, "overshoot"))
    else:
        play.walk(steps, "roll")


def _land(play: Play) -> None:
    """Let each tile that the pawn lands on act, until it rests or a question is asked."""
    # Every chain of landings follows a throw, so no earlier event's tiles need remembering.
    acted: list[int] = []
    while play.landing:
        play.landing = False
        tile = play.pawns[play.turn].tile
        if tile in acted:
            play.happenings.append(Fizzled(play.turn, "acted already"))
        elif tile in play.setup.board.special:
            acted.append(tile)
            act(play, tile)
    # Death may have taken the pawn on its way from a footstep, and then nobody duels.
    if play.question is None and tile not in CARD_AT and play.pawns[play.turn].tile == tile:
        for rival in play.others():
            if play.pawns[rival].tile == tile:
                play.happenings.append(DuelBegan(play.turn, rival, tile))
                play.question = Question(play.turn, "duel", 1, rival=rival)
                return


def _duel(play: Play, question: Question, other: int, face: int) -> None:
    if question.about == "duel":
        play.question = Question(other, "duel", 1, held=face, rival=question.seat)
        return
    lander, rival, faces = other, question.seat, (question.held, face)
    if question.held == face:
        play.happenings.append(DuelDecided(lander, rival, faces, None))
        play.question = Question(lander, "duel", 1, rival=rival)
        return
    winner, loser = (lander, rival) if question.held > face else (rival, lander)
    play.happenings.append(DuelDecided(lander, rival, faces, winner))
    play.shift(winner, 1, "duel")
    play.push_back(loser, 1, "duel")


def _next_turn(play: Play) -> None:
    seat = play.turn = (play.turn + 1) % len(play.pawns)
    play.turn_number += 1
    play.happenings.append(TurnBegan(seat, play.turn_number))
    pawn = play.pawns[seat]
    if pawn.owed is None:
        play.ask_roll()
        return
    match claim := CLAIMS[pawn.owed]:
        case "halve" | "steer":
            play.ask_roll()
        case "walk":
            play.pawns[seat] = pawn._replace(owed=None)
            play.shift(seat, 2, pawn.owed)
        case "skip":
            play.pawns[seat] = pawn._replace(owed=None)
            play.happenings.append(TurnSkipped(seat, pawn.owed))
        case _:
            assert_never(claim)
