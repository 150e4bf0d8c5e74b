"""A position, with the question that it waits on."""

from typing import Literal, NamedTuple

from engine.cards import DEVIL, TEMPERANCE, Card
from engine.setup import Setup

# What a question is about. Match on these with `assert_never`.
About = Literal[
    "roll",  # the dice of a turn, or of a further roll
    "arrow",  # an arrow's die
    "duel",  # the first die of a duel
    "duel_reply",  # the second, thrown against `held`
    "move",  # Free will: which of the dice in `faces` to move by
    "player",  # whom `card` acts on; the options are names
    "halving",  # Temperance: whether the total in `held` is halved
    "direction",  # the Devil: which way the total in `held` goes
]


class Pawn(NamedTuple):
    """`owed` is the card that affects the next turn. A pawn never has more than one."""

    tile: int
    homeward: bool = False
    shield: bool = False
    owed: Card | None = None


class Question(NamedTuple):
    """What `seat` must answer: a throw of `dice` dice, or a choice among `options`."""

    seat: int
    kind: Literal["roll", "arrow", "duel", "choice"]
    dice: int = 0
    options: tuple[str, ...] = ()
    card: Card | None = None  # the card that asks for this choice or further roll
    held: int = 0  # a throw that waits on the answer: a roll's total, or a duel's first die
    rival: int | None = None  # the other seat in a duel
    direction: int = 0  # an arrow's: 1 forward, -1 back
    faces: tuple[int, ...] = ()  # under Free will, the dice to choose from, as thrown

    @property
    def about(self) -> About:
        """What is being decided, in more detail than `kind` gives."""
        if self.kind == "duel" and self.held:
            return "duel_reply"
        if self.kind != "choice":
            return self.kind
        if self.faces:
            return "move"
        if self.card == TEMPERANCE:
            return "halving"
        return "direction" if self.card == DEVIL else "player"


class State(NamedTuple):
    """`question` is None exactly when there is a `winner`."""

    setup: Setup
    pawns: tuple[Pawn, ...]
    turn: int  # the seat whose turn it is
    turn_number: int  # from 1; skipped turns count
    question: Question | None
    last_special: int | None = None  # the tile that the Hierophant would copy
    winner: int | None = None

    @property
    def tiles(self) -> dict[str, int]:
        """Each player's tile, by name."""
        return {name: pawn.tile for name, pawn in zip(self.setup.names, self.pawns, strict=True)}
