"""A waiting room's seats, and the message in which the opener shows them to a guest."""

from collections.abc import Iterable
from itertools import count

from engine import HouseRules, Player
from engine.setup import MAX_NAME, MAX_PLAYERS, PAWNS
from engine.text import fold_name
from fool_tui.lan.errors import Breach
from fool_tui.lan.fields import need_list
from fool_tui.storage.frames import Record
from fool_tui.storage.records import need, optional, pack_board, pack_rules, unpack_board
from fool_tui.table.room import Room


def newcomer(name: str, others: Iterable[Player | None], bot: str | None = None) -> Player:
    """A player with the first free pawn, and a number after the name if that is taken."""
    seated = [player for player in others if player]
    names = {fold_name(player.name) for player in seated}
    numbered = (f"{name[: MAX_NAME - 2].strip()} {number}" for number in count(2))
    if fold_name(name) in names:
        name = next(each for each in numbered if fold_name(each) not in names)
    pawn = next(pawn for pawn in PAWNS if all(pawn != player.pawn for player in seated))
    return Player(name, pawn=pawn, bot=bot)


def pack_room(room: Room, seat: int | None) -> Record:
    return {
        "type": "room",
        "players": [p and {"name": p.name, "pawn": p.pawn, "bot": p.bot} for p in room.players],
        "you": seat,
        "board": pack_board(room.board),
        "rules": pack_rules(room.rules),
        "hints": room.hints,
    }


def read_room(message: Record, room: Room) -> None:
    """Make the room as the message shows it, or raise FoolError and change nothing."""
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
    room.hints = need(message, "hints", bool)
    room.players, room.my_seat, room.board, room.rules = players, seat, board, rules
