"""The message in which the opener shows a waiting room to someone who has joined it."""

from engine import HouseRules, Player
from engine.setup import MAX_PLAYERS
from fool_tui.lan.errors import Breach
from fool_tui.lan.fields import need_list
from fool_tui.storage.frames import Record
from fool_tui.storage.records import need, optional, pack_board, pack_rules, unpack_board
from fool_tui.table.roster import Roster


def pack_room(roster: Roster, seat: int | None) -> Record:
    return {
        "type": "room",
        "players": [p and {"name": p.name, "pawn": p.pawn, "bot": p.bot} for p in roster.players],
        "you": seat,
        "board": pack_board(roster.board),
        "rules": pack_rules(roster.rules),
        "hints": roster.hints,
    }


def read_room(message: Record) -> tuple[Roster, int | None]:
    """The roster, and our seat in it. Raises FoolError."""
    players = [
        None
        if each is None
        else Player(need(each, "name", str), pawn=need(each, "pawn", str), bot=each.get("bot"))
        for each in need_list(message, "players", MAX_PLAYERS)
    ]
    seat = optional(message, "you", int)
    if any(player and not player.pawn for player in players):
        raise Breach("a player has no pawn")
    if seat is not None and (seat not in range(len(players)) or not players[seat]):
        raise Breach("our seat is not at the table")
    board = unpack_board(need(message, "board", dict))
    rules = HouseRules.from_mapping(need(message, "rules", dict))
    return Roster(tuple(players), board, rules, need(message, "hints", bool)), seat
