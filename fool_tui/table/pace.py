"""How long things take to show. The animation and the bots' pauses share these times."""

from typing import NamedTuple, assert_never

from engine import Step
from engine import happenings as h
from engine.cards import CARD_AT, DEATH


class Pace(NamedTuple):
    """The seconds for a throw, a step of a pawn, a card, and any other pause."""

    tumble: float
    stride: float
    card: float
    beat: float

    def duration(self, happening: h.Happening) -> float:
        match happening:
            case h.Threw():
                return self.tumble
            case h.Moved(cause=cause) if cause == DEATH:
                return 2 * self.beat
            case h.Moved():
                return self.stride * len(happening.path) if happening.steps else self.beat
            case h.TileActed(tile=tile):
                return self.card if tile in CARD_AT else self.beat
            case h.DuelDecided() | h.TurnSkipped():
                return self.card
            case h.TurnBegan() | h.Turned() | h.Owed() | h.Chose():
                return 0
            case h.Swapped() | h.DuelBegan():
                return 2 * self.beat
            case h.Fizzled() | h.ShieldGained() | h.ShieldSpent() | h.Won():
                return self.beat
            case _:
                assert_never(happening)

    def pause_after(self, step: Step) -> float:
        """The time to show a step, plus one beat."""
        return sum(map(self.duration, step.happenings)) + self.beat


PACES = {
    "slow": Pace(tumble=0.7, stride=0.16, card=1.8, beat=0.7),
    "normal": Pace(tumble=0.4, stride=0.08, card=1.1, beat=0.4),
    "fast": Pace(tumble=0.15, stride=0.03, card=0.4, beat=0.12),
    "instant": Pace(tumble=0, stride=0, card=0, beat=0),
}
