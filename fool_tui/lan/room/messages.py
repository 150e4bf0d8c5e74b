"""The message in which the opener shows a waiting room to someone who has joined it."""

from engine import HouseRules, Player
from engine.setup import MAX_PLAYERS
from fool_tui.lan.errors import Breach
from fool_tui.lan.fields import need_list, need_number, need_numbers
from fool_tui.storage.frames import Record
from fool_tui.storage.records import (
    CLOCKS,
    need,
    optional,
    pack_board,
    plain,
    unpack_board,
    unpack_series,
)
from fool_tui.table.roster import Roster


def pack_room(roster: Roster, seat: int | None, opener: int) -> Record:
    """The `room` message. Keys that release 1.0 lacks are left out at their defaults."""
    newer = {
        "opener": opener,
        "clock": roster.clock,
        "series": plain(roster.series),
        "awaited": sorted(roster.awaited),
    }
    return {
        "type": "room",
        "players": [p and {"name": p.name, "pawn": p.pawn, "bot": p.bot} for p in roster.players],
        "you": seat,
        "board": pack_board(roster.board),
        "rules": roster.rules.as_mapping(),
        "hints": roster.hints,
        **{key: value for key, value in newer.items() if value},
    }


def read_room(message: Record) -> tuple[Roster, int | None, str]:
    """The roster, our seat in it, and the opener's name. Raises FoolError."""
    players = [
        None
        if each is None
        else Player(need(each, "name", str), pawn=need(each, "pawn", str), bot=each.get("bot"))
        for each in need_list(message, "players", MAX_PLAYERS)
    ]
    seat, opener = optional(message, "you", int), optional(message, "opener", int) or 0
    awaited = frozenset(need_numbers(message, "awaited") if "awaited" in message else ())
    names = {at: player.name for at, player in enumerate(players) if player}
    if any(player and not player.pawn for player in players):
        raise Breach("a player has no pawn")
    if {seat, opener, *awaited} - {None, *names}:
        raise Breach("a seat is not at the table")
    board = unpack_board(need(message, "board", dict))
    rules = HouseRules.from_mapping(need(message, "rules", dict))
    roster = Roster(
        tuple(players),
        board,
        rules,
        need(message, "hints", bool),
        clock=need_number(message, "clock", CLOCKS) if "clock" in message else None,
        series=unpack_series(optional(message, "series", dict)),
        awaited=awaited,
    )
    return roster, seat, names[opener]
