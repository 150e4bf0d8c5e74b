"""The engine's values as plain maps, for game files, exports and the wire."""

import os
import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from engine import Board, Choice, Event, HouseRules, Player, Setup, Throw
from engine.errors import quote
from engine.rules import RULES_VERSION, version_needed
from fool_tui.storage.errors import FileError, too_new
from fool_tui.storage.frames import Record

T = TypeVar("T")

DICE = ("computer", "manual", "shared")
SEEDS = range(-(2**63), 2**63)
CLOCKS = range(1, 604_801)  # up to a week
MAX_SCORED = 60  # names in the score of a series
_LATEST_START = 32_503_680_000  # the year 3000, which every platform's clock can still print
_KINDS: dict[type, str] = {
    int: "a whole number",
    str: "text",
    bytes: "bytes",
    bool: "true or false",
    list: "a list",
    dict: "a map",
}


class Origin(NamedTuple):
    """The game that a branch was taken from, and the event after which it was."""

    id: str
    event: int


class Series(NamedTuple):
    """A rematch's place among the games before it. `id` is that of the first game."""

    id: str
    number: int
    score: dict[str, int]  # wins by name, before this game


@dataclass(frozen=True)
class Header:
    """A file's first record. `lan` belongs to LAN play; storage only carries it."""

    setup: Setup
    dice: str = "computer"
    seed: int | None = None
    id: str = field(default_factory=lambda: os.urandom(8).hex())
    started: int = field(default_factory=lambda: int(time.time()))
    lan: Record | None = None
    clock: int | None = None  # seconds for each answer
    take_backs: bool = True
    origin: Origin | None = None
    series: Series | None = None

    @property
    def over_lan(self) -> bool:
        """Whether the game claims shared dice and signatures, which only an audit can confirm."""
        return self.lan is not None or self.dice == "shared"


def need(record: object, key: str, kind: type[T]) -> T:
    """A record's value of exactly this type, or a FileError."""
    if not isinstance(record, dict):
        raise FileError(f"expected a map with {key!r}, found {quote(record)}")
    if key not in record:
        raise FileError(f"{key!r} is missing")
    value = record[key]
    if type(value) is not kind:
        raise FileError(f"{key!r} must be {_KINDS[kind]}, not {quote(value)}")
    return value


def optional(record: Record, key: str, kind: type[T]) -> T | None:
    return None if record.get(key) is None else need(record, key, kind)


def pack_setup(setup: Setup) -> Record:
    # Tiles go in pairs: msgpack refuses number keys by default, and JSON has none.
    return {
        "players": [
            {"name": p.name, "pawn": p.pawn, "bot": p.bot, "start": p.start} for p in setup.players
        ],
        "board": pack_board(setup.board),
        "rules": setup.rules.as_mapping(),
    }


def unpack_setup(record: Record) -> Setup:
    players = [
        Player(
            need(player, "name", str),
            pawn=need(player, "pawn", str),
            bot=optional(player, "bot", str),
            start=need(player, "start", int),
        )
        for player in need(record, "players", list)
    ]
    rules = HouseRules.from_mapping(need(record, "rules", dict))
    return Setup(players, unpack_board(need(record, "board", dict)), rules)


def pack_board(board: Board) -> Record:
    return {
        "name": board.name,
        "footsteps": [list(pair) for pair in board.footsteps.items()],
        "arrows": [list(pair) for pair in board.arrows.items()],
    }


def unpack_board(record: Record) -> Board:
    return Board(need(record, "name", str), _pairs(record, "footsteps"), _pairs(record, "arrows"))


def _pairs(record: Record, key: str) -> dict[int, Any]:
    tiles: dict[int, Any] = {}
    for pair in need(record, key, list):
        if type(pair) is not list or len(pair) != 2 or type(pair[0]) is not int:
            raise FileError(f"{key!r} must hold [tile, value] pairs, not {quote(pair)}")
        if pair[0] in tiles:
            raise FileError(f"{key!r} names tile {quote(pair[0])} twice")
        tiles[pair[0]] = pair[1]
    return tiles


def pack_header(header: Header) -> Record:
    record = {
        "type": "setup",
        "rules_version": version_needed(header.setup.rules),
        "id": header.id,
        "started": header.started,
        "dice": header.dice,
        **pack_setup(header.setup),
        "seed": header.seed,
        "lan": header.lan,
        # These are left out at their defaults, so that such a game is as release 1.0 wrote it.
        "clock": header.clock,
        "take_backs": None if header.take_backs else False,
        "origin": header.origin._asdict() if header.origin else None,
        "series": header.series._asdict() if header.series else None,
    }
    return {key: value for key, value in record.items() if value is not None}


def unpack_header(record: Record) -> Header:
    if record.get("type") != "setup":
        raise FileError("the first record isn't the set-up")
    version = need(record, "rules_version", int)
    if version > RULES_VERSION:
        raise too_new("the game follows rules version", version, RULES_VERSION)
    header = Header(
        unpack_setup(record),
        dice=need(record, "dice", str),
        seed=optional(record, "seed", int),
        id=need(record, "id", str),
        started=need(record, "started", int),
        lan=optional(record, "lan", dict),
        clock=optional(record, "clock", int),
        take_backs=optional(record, "take_backs", bool) is not False,
        origin=_unpack_origin(optional(record, "origin", dict)),
        series=unpack_series(optional(record, "series", dict)),
    )
    for key, sound in (
        ("rules_version", version >= 1),
        ("dice", header.dice in DICE),
        ("seed", header.seed is None or header.seed in SEEDS),
        ("id", _is_id(header.id)),
        ("clock", header.clock is None or header.clock in CLOCKS),
        ("started", 0 <= header.started <= _LATEST_START),
    ):
        if not sound:
            raise FileError(f"{key!r} can't be {quote(record[key])}")
    return header


def _is_id(text: str) -> bool:
    """Ids go into file names."""
    return text.isascii() and text.isalnum() and len(text) <= 64


def _unpack_origin(record: Record | None) -> Origin | None:
    if record is None:
        return None
    origin = Origin(need(record, "id", str), need(record, "event", int))
    if not _is_id(origin.id) or origin.event < 0:
        raise FileError(f"'origin' can't be {quote(record)}")
    return origin


def unpack_series(record: Record | None) -> Series | None:
    if record is None:
        return None
    named = need(record, "score", dict)
    score = {Player(name).name: need(named, name, int) for name in named}
    series = Series(need(record, "id", str), need(record, "number", int), score)
    counted = 1 < series.number < 2**31 and all(0 <= n < series.number for n in score.values())
    if not (_is_id(series.id) and counted and len(score) <= MAX_SCORED):
        raise FileError(f"'series' can't be {quote(record)}")
    return series


def pack_event(event: Event) -> Record:
    if isinstance(event, Throw):
        return {"type": "throw", "seat": event.seat, "faces": list(event.faces)}
    return {"type": "choice", "seat": event.seat, "option": event.option}


def unpack_event(record: Record) -> Event:
    seat = need(record, "seat", int)
    if record.get("type") == "throw":
        return Throw(seat, tuple(need(record, "faces", list)))
    return Choice(seat, need(record, "option", str))


def pack_take_back(count: int) -> Record:
    return {"type": "take_back", "to": count}


def pack_hand_over(seat: int, level: str) -> Record:
    return {"type": "hand_over", "seat": seat, "level": level}
