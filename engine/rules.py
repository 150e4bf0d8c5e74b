"""The course of a turn, as one pure function: `apply`."""

from collections.abc import Iterable

from engine.board import DIRECTIONS, HOME_TILE, LAST_TILE
from engine.cards import CARD_AT, DEVIL, HERMIT, HIGH_PRIESTESS, TEMPERANCE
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
from engine.play import GameWon, Play, make
from engine.refusals import check
from engine.setup import Setup
from engine.state import Pawn, Question, State

# Rises when a rule is corrected, so that stored games can replay as they were played.
RULES_VERSION = 1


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
            play.happenings.append(make(Threw, (event.seat, event.faces, question)))
            _throw(play, question, sum(event.faces))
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


def _throw(play: Play, question: Question, total: int) -> None:
    if question.rival is not None:
        _duel(play, question, question.rival, total)
        return
    play.total = total
    pawn = play.pawns[play.turn]
    if question.kind == "arrow":
        play.walk(total * question.direction, "arrow")
    elif pawn.owed is None:
        _move_by_roll(play, -total if pawn.homeward else total)
    elif pawn.owed == TEMPERANCE:
        play.question = Question(play.turn, "choice", 0, ("full", "half"), TEMPERANCE, total)
    else:
        play.question = Question(play.others()[0], "choice", 0, tuple(DIRECTIONS), DEVIL, total)


def _choose(play: Play, question: Question, option: str) -> None:
    card = question.card
    if card is not None and card in ON_CHOSEN_PLAYER:
        ON_CHOSEN_PLAYER[card](play, card, play.setup.names.index(option))
        return
    pawn = play.pawns[play.turn]
    play.pawns[play.turn] = pawn._replace(owed=None)
    play.total = question.held
    steps = (play.total + 1) // 2 if option == "half" else play.total
    _move_by_roll(play, steps * DIRECTIONS.get(option, -1 if pawn.homeward else 1))


def _move_by_roll(play: Play, steps: int) -> None:
    pawn = play.pawns[play.turn]
    if pawn.homeward and play.setup.rules.ending == "exact" and pawn.tile + steps < HOME_TILE:
        play.happenings.append(Fizzled(play.turn, "overshoot"))
    else:
        play.walk(steps, "roll")


def _land(play: Play) -> None:
    """Wake one tile after another until the pawn rests or something is asked."""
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
    if not question.held:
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
    play.happenings.append(make(TurnBegan, (seat, play.turn_number)))
    pawn = play.pawns[seat]
    if pawn.owed is None or pawn.owed not in (HIGH_PRIESTESS, HERMIT):
        play.ask_roll()
        return
    play.pawns[seat] = pawn._replace(owed=None)
    if pawn.owed == HERMIT:
        play.shift(seat, 2, HERMIT)
    else:
        play.happenings.append(TurnSkipped(seat, pawn.owed))
