"""Dice that tumble and pawns that walk. It only trails the game, and holds up nothing."""

from collections.abc import Callable, Iterator
from functools import partial
from time import monotonic
from typing import Any

from textual.timer import Timer

from engine import History, State
from engine import happenings as h
from engine.cards import CARD_AT
from fool_tui.table.pace import Pace
from fool_tui.ui.board.moments import moment
from fool_tui.ui.board.scene import Die, Scene, dice_of, has_slept, scene_at
from fool_tui.ui.widgets.page import Page

_TUMBLES = 3
_REST = 0.4  # seconds between tries while frames are being dropped
_MOST_BEHIND = 4  # events; further back than this, the show jumps to the present

Frame = tuple[Scene, float]


def frames(history: History, number: int, pace: Pace) -> Iterator[Frame]:
    """The way from the event before to this one: each scene, and how long it stays."""
    scene = scene_at(history, number - 1)._replace(number=number, told=0, moves=())
    for told, happening in enumerate(history.steps[number].happenings, 1):
        seconds = pace.duration(happening)
        state = scene.state
        if isinstance(happening, h.TileActed) and happening.tile in CARD_AT:
            card, slept = CARD_AT[happening.tile], has_slept(history.steps[number])
            scene = scene._replace(card=card, card_seat=happening.seat, slept=slept)
        if shots := moment(happening, state):
            seconds /= len(shots) + 1
            yield from ((scene._replace(sparks=sparks, told=told), seconds) for sparks in shots)
        match happening:
            case h.Threw():
                dice = dice_of(happening)
                for tumble in range(_TUMBLES):
                    spun = _tumbled(dice, happening.seat, number + tumble)
                    yield scene._replace(dice=spun, rolling=True), seconds / (_TUMBLES + 1)
                seconds /= _TUMBLES + 1
                scene = scene._replace(dice=dice, card_seat=None)
            case h.Moved(seat=seat, path=path) if path:
                seconds /= len(path)
                for tile in path[:-1]:
                    yield scene._replace(state=_with(state, seat, tile=tile), told=told), seconds
                state = _with(state, seat, tile=path[-1])
            case h.Swapped(seat=seat, other=other):
                state = _with(state, seat, tile=happening.tile)
                state = _with(state, other, tile=happening.other_tile)
            case h.Turned(seat=seat, homeward=homeward):
                state = _with(state, seat, homeward=homeward)
            case h.ShieldGained(seat=seat) | h.ShieldSpent(seat=seat):
                state = _with(state, seat, shield=isinstance(happening, h.ShieldGained))
            case h.TurnBegan(seat=seat, number=turn_number):
                state = state._replace(turn=seat, turn_number=turn_number)
        scene = scene._replace(state=state, told=told)
        if seconds:
            yield scene, seconds


def _tumbled(dice: tuple[Die, ...], seat: int, spin: int) -> tuple[Die, ...]:
    # Only for show, and the same each time, so that recordings don't vary.
    return tuple(
        Die(seat, (spin * 5 + index * (spin + 2)) % 6 + 1) if die.seat == seat else die
        for index, die in enumerate(dice)
    )


def _with(state: State, seat: int, **changes: Any) -> State:
    pawns = list(state.pawns)
    pawns[seat] = pawns[seat]._replace(**changes)
    return state._replace(pawns=tuple(pawns))


class Animator:
    """Brings `show` up to a goal event. It keeps to the clock by dropping frames."""

    def __init__(self, owner: Page[None], show: Callable[[Scene], None]) -> None:
        self._owner = owner
        self._show = show
        self._frames: Iterator[Frame] | None = None
        self._timer: Timer | None = None
        self._due = 0.0
        self._number = 0
        self._goal = 0

    @property
    def busy(self) -> bool:
        return self._frames is not None

    def jump(self, history: History, number: int) -> None:
        if self._timer:
            self._timer.stop()
        self._frames = self._timer = None
        self._number = self._goal = number
        self._show(scene_at(history, number))

    def play(self, history: History, number: int, pace: Pace, urgent: bool = False) -> None:
        if number == self._goal:
            return
        if not pace.stride or not 0 < number - self._number <= _MOST_BEHIND:
            self.jump(history, number)
            return
        self._goal = number
        if self._frames is None and self._owner.app.congested():
            if urgent:
                self._arrive(history)
            else:
                self._owner.app.when_free(self._owner, partial(self._arrive, history))
        elif self._frames is None:
            self._frames = self._all_frames(history, pace)
            self._due = monotonic()
            self._tick(history)

    def _arrive(self, history: History) -> None:
        if self._frames is None and self._number != self._goal:  # or a key has caught up already
            self.jump(history, min(self._goal, history.count))

    def _all_frames(self, history: History, pace: Pace) -> Iterator[Frame]:
        while self._number < min(self._goal, history.count):
            self._number += 1
            yield from frames(history, self._number, pace)

    def _tick(self, history: History) -> None:
        if self._frames is None:
            return
        now, congested = monotonic(), self._owner.app.congested()
        for scene, seconds in self._frames:
            self._due += seconds
            if self._due > now + (_REST if congested else 0):
                if not congested:
                    self._show(scene)
                self._timer = self._owner.set_timer(self._due - now, lambda: self._tick(history))
                return
        self.jump(history, min(self._goal, history.count))
