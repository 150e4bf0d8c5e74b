"""The declared types of a game file's records, which exports and the wire use too.

`convert` checks plain values against a type, and `plain` is the way back.
"""

import os
import re
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct

from engine import Board, Choice, Event, HouseRules, Player, Setup, Throw
from engine.errors import quote
from engine.rules import RULES_VERSION, version_needed
from engine.setup import BOT_LEVELS, DEFAULT_LEVEL
from fool_tui.storage.errors import FileError, show_path, too_new
from fool_tui.storage.frames import Record
from fool_tui.storage.released import stated_in_full, upgrade

T = TypeVar("T")

SEEDS = range(-(2**63), 2**63)
CLOCKS = range(1, 604_801)  # up to a week
MAX_SCORED = 60  # names in the score of a series
_ALWAYS_STATED = ("id", "started", "dice", "take_backs")  # in a first record, and in this order

Count = Annotated[int, Meta(ge=0, lt=2**31)]
Clock = Annotated[int, Meta(ge=CLOCKS[0], le=CLOCKS[-1])]  # seconds for each answer
GameId = Annotated[str, Meta(pattern=r"\A[0-9A-Za-z]{1,64}\Z")]  # it goes into file names
_Date = Annotated[int, Meta(ge=0, le=32_503_680_000)]  # every platform can print the year 3000
Dice = Literal["computer", "manual", "shared"]
# A hand-over and a resignation last for the game. A stand-in plays until the person returns.
Kind = Literal["hand_over", "resigned", "stand_in", "returned", "took_win"]
KINDS: tuple[Kind, ...] = get_args(Kind)
FOR_GOOD: tuple[Kind, ...] = ("hand_over", "resigned")

_TYPE_WORDS = {
    "int": "a whole number",
    "float": "a fraction",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a map",
}


def convert(value: object, kind: type[T]) -> T:
    """Plain values as a declared type. Raises a FoolError that names the key and the fault."""
    try:
        return msgspec.convert(value, kind, builtin_types=(bytes,))
    except msgspec.ValidationError as error:
        raise FileError(_in_plain_words(str(error))) from error
    except UnicodeError as error:
        raise FileError("it holds text that isn't Unicode") from error


def plain(value: object) -> Any:
    """A declared value as maps, lists and scalars, just as a reader will get them."""
    try:
        return msgspec.msgpack.decode(msgspec.msgpack.encode(value))
    except (OverflowError, UnicodeError) as error:
        raise FileError("a record holds a number or text that can't be stored") from error


def _in_plain_words(message: str) -> str:
    fault, _, path = message.partition(" - at `$")
    key = path.strip(".`")
    if missing := re.fullmatch(r"Object missing required field `(.*)`", fault):
        return f"{'.'.join(filter(None, [key, missing[1]]))!r} is missing"
    fault = re.sub(r"`(\w+)( \| null)?`", lambda found: _TYPE_WORDS.get(found[1], found[1]), fault)
    fault = re.sub(r"^Invalid (enum )?value", "can't be", fault)
    fault = fault.replace("Expected", "must be").replace(", got", ", not")
    return show_path(f"{repr(key) if key else 'it'} {fault}"[:160])


class Origin(Struct, frozen=True):
    """The game that a branch was taken from, and the event after which it was."""

    id: GameId
    event: Count


class Series(Struct, frozen=True):
    """A rematch's place among the games before it. `id` is that of the first game."""

    id: GameId
    number: Annotated[int, Meta(ge=2, lt=2**31)]
    score: Annotated[dict[str, Count], Meta(max_length=MAX_SCORED)]  # by name, before this game

    def __post_init__(self) -> None:
        score = {Player(name).name: wins for name, wins in self.score.items()}
        if any(wins >= self.number for wins in score.values()):
            raise FileError(f"the score before game {self.number} can't be {quote(score)}")
        msgspec.structs.force_setattr(self, "score", score)


class Daily(Struct, frozen=True):
    """A daily journey. `streak` is the days in a row that playing it to its end makes."""

    number: Annotated[int, Meta(ge=1, lt=2**31)]
    streak: Annotated[int, Meta(ge=1, lt=2**31)]


class BoardRecord(Struct, frozen=True):
    """Tiles go in pairs: msgpack refuses number keys by default, and JSON has none."""

    name: str
    footsteps: list[tuple[int, int]]
    arrows: list[tuple[int, str]]

    @classmethod
    def of(cls, board: Board) -> Self:
        return cls(board.name, list(board.footsteps.items()), list(board.arrows.items()))

    def unpack(self) -> Board:
        for pairs in (self.footsteps, self.arrows):
            if len({tile for tile, _ in pairs}) < len(pairs):
                raise FileError("the board names a tile twice")
        return Board(self.name, dict(self.footsteps), dict(self.arrows))


# A map, not the engine's class, so that a rule that we don't know is refused, never passed over.
RulesRecord = dict[str, str]


def unpack_rules(rules: RulesRecord) -> HouseRules:
    return HouseRules.from_mapping(stated_in_full(rules))


class _SetupRecord(Struct):
    players: list[Player]
    board: BoardRecord
    rules: RulesRecord


@dataclass(frozen=True)
class Header:
    """A file's first record. `lan` belongs to LAN play; storage only carries it."""

    setup: Setup
    dice: Dice = "computer"
    seed: Annotated[int, Meta(ge=SEEDS[0], le=SEEDS[-1])] | None = None
    id: GameId = field(default_factory=lambda: os.urandom(8).hex())
    started: _Date = field(default_factory=lambda: int(time.time()))
    lan: Record | None = None
    clock: Clock | None = None
    take_backs: bool = True
    origin: Origin | None = None
    series: Series | None = None
    practice: bool = False  # for an import, whose take-backs stayed behind
    daily: Daily | None = None

    @property
    def over_lan(self) -> bool:
        """Whether the game claims shared dice and signatures, which only an audit can confirm."""
        return self.lan is not None or self.dice == "shared"


class _Version(Struct):
    """Read before the rest, which newer rules may have changed."""

    rules_version: Annotated[int, Meta(ge=1)]


class _ThrowRecord(Struct):
    seat: int
    faces: tuple[int, ...]


class _ChoiceRecord(Struct):
    seat: int
    option: str


class TakeBackRecord(Struct):
    to: int


class ResigningRecord(Struct):
    """On a LAN, a resignation that is made, but changes the seat only after the pending throw."""

    seat: Count


class _ChangeRecord(Struct):
    type: Kind
    seat: int
    level: str | None = None


_CHANGES = {
    "hand_over": "A {level} bot takes over from {name}.",
    "resigned": "{name} resigns, and a bot takes the seat.",
    "stand_in": "A bot now plays for {name}, who can take the seat back.",
    "returned": "{name} takes the seat back.",
    "took_win": "{name} takes the win, as the others have resigned.",
}


class SeatChange(NamedTuple):
    """What became of a person's seat just after the event numbered `after`."""

    after: int
    seat: int
    kind: Kind
    level: str = DEFAULT_LEVEL  # of the bot that plays it from then on

    def words(self, names: Sequence[str]) -> str:
        return _CHANGES[self.kind].format(name=names[self.seat], level=self.level)


def pack_setup(setup: Setup) -> Record:
    board, rules = BoardRecord.of(setup.board), asdict(setup.rules)
    return dict(plain(_SetupRecord(list(setup.players), board, rules)))


def unpack_setup(record: Record) -> Setup:
    parts = convert(record, _SetupRecord)
    return Setup(parts.players, parts.board.unpack(), unpack_rules(parts.rules))


def pack_header(header: Header) -> Record:
    values = dict.fromkeys(_ALWAYS_STATED) | vars(header)
    values |= {"setup": None, "practice": header.practice or None}
    stated = plain({key: value for key, value in values.items() if value is not None})
    version = version_needed(header.setup.rules)
    return {"type": "setup", "rules_version": version, **stated, **pack_setup(header.setup)}


def unpack_header(record: Record) -> Header:
    if record.get("type") != "setup":
        raise FileError("the first record isn't the set-up")
    if (version := convert(record, _Version).rules_version) > RULES_VERSION:
        raise too_new("the game follows rules version", version, RULES_VERSION)
    current = upgrade(record)
    if missing := [key for key in _ALWAYS_STATED if key not in current]:
        raise FileError(f"{missing[0]!r} is missing")  # their defaults are for a new game
    return convert(current | {"setup": unpack_setup(record)}, Header)


def pack_event(event: Event) -> Record:
    if isinstance(event, Throw):
        return {"type": "throw", "seat": event.seat, "faces": list(event.faces)}
    return {"type": "choice", "seat": event.seat, "option": event.option}


def unpack_event(record: Record) -> Event:
    if record.get("type") == "throw":
        throw = convert(record, _ThrowRecord)
        return Throw(throw.seat, throw.faces)
    choice = convert(record, _ChoiceRecord)
    return Choice(choice.seat, choice.option)


def pack_take_back(count: int) -> Record:
    return {"type": "take_back", "to": count}


def pack_change(seat: int, kind: Kind, level: str = DEFAULT_LEVEL) -> Record:
    record = {"type": kind, "seat": seat}
    return record | {"level": level} if kind in FOR_GOOD else record


def read_change(record: Record, after: int, seats: int) -> SeatChange | None:
    """The change that a record of any release makes to a seat, if any. Raises FileError."""
    record = upgrade(record)
    if record.get("type") not in KINDS:
        return None
    change = convert(record, _ChangeRecord)
    level = change.level if change.type in FOR_GOOD else DEFAULT_LEVEL
    if change.seat not in range(seats) or level is None or level not in BOT_LEVELS:
        raise FileError(f"seat {quote(change.seat)} can't go to a bot of {quote(level)}")
    return SeatChange(after, change.seat, change.type, level)
