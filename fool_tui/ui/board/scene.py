"""One moment of a game, as the panels show it, and the tiles that a choice lights up."""

from typing import NamedTuple

from engine import History, State, Step
from engine import happenings as h
from engine.cards import CARD_AT, WORLD, Card
from engine.outlook import option_tiles
from fool_tui.ui.board.moments import Sparks

_CARD_MEMORY = 40  # events; the bound keeps a seek's cost the same everywhere in a game


class Die(NamedTuple):
    seat: int
    face: int  # 0 until it is thrown


class Scene(NamedTuple):
    """The game at event `number`, or partway there while `told` counts its happenings so far."""

    state: State
    number: int = 0
    told: int | None = None
    dice: tuple[Die, ...] = ()
    rolling: bool = False
    card: Card | None = None  # the last to act
    card_seat: int | None = None  # on whom, if it has only just acted
    slept: bool = False  # whether that card did nothing, after a move by one die
    moves: tuple[h.Moved, ...] = ()
    sparks: Sparks = ()

    @property
    def is_duel(self) -> bool:
        return len({die.seat for die in self.dice}) > 1

    @property
    def is_half_thrown(self) -> bool:
        """Whether the dice on show are still to be used, or one of them is still to come."""
        question = self.state.question
        waiting = question and question.options and question.about != "player"
        return bool(waiting) or any(not die.face for die in self.dice)


def scene_at(history: History, number: int) -> Scene:
    step = history.steps[number]
    scene = Scene(step.state, number)
    for earlier in history.steps[number : max(number - _CARD_MEMORY, 0) : -1]:
        tiles = (each for each in earlier.happenings if isinstance(each, h.TileActed))
        if acted := [each for each in tiles if each.tile in CARD_AT]:
            seat = acted[-1].seat if earlier is step else None
            scene = scene._replace(card=CARD_AT[acted[-1].tile], card_seat=seat)
            break
    thrown = step if not isinstance(step.happenings[0], h.Chose) else history.steps[number - 1]
    if isinstance(threw := thrown.happenings[0], h.Threw):
        scene = scene._replace(dice=dice_of(threw))
    if step.state.winner is not None:
        scene = scene._replace(card=WORLD, card_seat=step.state.winner)
    elif (question := step.state.question) and question.card:
        scene = scene._replace(card=question.card, card_seat=step.state.turn)
    moves = tuple(each for each in step.happenings if isinstance(each, h.Moved))
    return scene._replace(moves=moves, slept=has_slept(step))


def has_slept(step: Step) -> bool:
    return any(isinstance(each, h.Fizzled) and each.reason == "asleep" for each in step.happenings)


def dice_of(threw: h.Threw) -> tuple[Die, ...]:
    """A duel always shows both its dice, the lander's first."""
    dice = tuple(Die(threw.seat, face) for face in threw.faces)
    rival, held = threw.question.rival, threw.question.held
    if rival is None:
        return dice
    is_reply = threw.question.about == "duel_reply"
    return (Die(rival, held), *dice) if is_reply else (*dice, Die(rival, 0))


class OptionTile(NamedTuple):
    digit: int
    tile: int
    seat: int | None = None  # whose pawn, where the option is a player
    note: str = ""  # a few characters, such as a chance
    best: bool = False


def offers_in(state: State) -> list[OptionTile]:
    """One for each option that leads somewhere."""
    if (question := state.question) is None or not question.options:
        return []
    seats, tiles = state.setup.names if question.about == "player" else (), option_tiles(state)
    return [
        OptionTile(digit, tiles[option], seats.index(option) if seats else None)
        for digit, option in enumerate(question.options, 1)
        if option in tiles
    ]
