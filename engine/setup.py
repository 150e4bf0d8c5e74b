"""Who plays, on which board and by which house rules."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace

from engine.board import CLASSIC, FIRST_TILE, LAST_TILE, Board
from engine.errors import SetupError, quote
from engine.house_rules import HouseRules
from engine.text import clean_text, fold_name

MIN_PLAYERS = 2
MAX_PLAYERS = 6
MAX_NAME = 40
PAWNS = ("coin", "thimble", "gem", "stamp", "star", "ring", "top", "clasp")
BOT_LEVELS = ("random", "casual", "expert")
DEFAULT_LEVEL = "casual"


def clean_name(name: object, what: str = "a name") -> str:
    return clean_text(name, what, MAX_NAME)


@dataclass(frozen=True)
class Player:
    """A seat's occupant. `bot` is a level, or None for a person. No `pawn` means any free one."""

    name: str
    _: KW_ONLY
    pawn: str = ""
    bot: str | None = None
    start: int = FIRST_TILE

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", clean_name(self.name, "a player's name"))
        if self.pawn != "" and self.pawn not in PAWNS:
            raise SetupError(f"unknown pawn {quote(self.pawn)}; use {', '.join(PAWNS)}")
        if self.bot is not None and self.bot not in BOT_LEVELS:
            raise SetupError(f"unknown bot level {quote(self.bot)}; use {', '.join(BOT_LEVELS)}")
        if type(self.start) is not int or not FIRST_TILE <= self.start <= LAST_TILE:
            raise SetupError(
                f"{self.name} can't start on {quote(self.start)}: "
                f"tiles run from {FIRST_TILE} to {LAST_TILE}"
            )


@dataclass(frozen=True)
class Setup:
    """All that is fixed before the first throw. A player's index is their seat."""

    players: Sequence[Player]
    board: Board = CLASSIC
    rules: HouseRules = field(default_factory=HouseRules)
    names: tuple[str, ...] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        count = len(self.players)
        if not MIN_PLAYERS <= count <= MAX_PLAYERS:
            raise SetupError(f"a game takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {count}")
        names: set[str] = set()
        taken: set[str] = set()
        for player in self.players:
            if fold_name(player.name) in names:
                raise SetupError(f"two players are named {player.name}; give each their own name")
            if player.pawn and player.pawn in taken:
                raise SetupError(f"two players have the {player.pawn}; give each their own pawn")
            names.add(fold_name(player.name))
            taken.add(player.pawn)
        free = (pawn for pawn in PAWNS if pawn not in taken)
        players = tuple(p if p.pawn else replace(p, pawn=next(free)) for p in self.players)
        object.__setattr__(self, "players", players)
        object.__setattr__(self, "names", tuple(player.name for player in players))
