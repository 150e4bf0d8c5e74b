"""Changing a waiting room's board, rules and clock by typing NAME=VALUE."""

import re
from dataclasses import asdict, replace

from engine import Board, HouseRules, Refusal
from engine.errors import quote
from engine.house_rules import HOUSE_RULES
from engine.text import fold_name
from fool_tui.storage.boards import known_boards
from fool_tui.storage.records import CLOCKS
from fool_tui.table.room import RoomPlace
from fool_tui.table.roster import Roster
from fool_tui.words.phrases import either


def choices(room: RoomPlace) -> str:
    """All that can be set, in one sentence."""
    values = {name: either(list(values)) for name, values in HOUSE_RULES.items()}
    values["board"] = either([board.name for board in _boards(room)])
    values["clock"] = "a number of seconds, or off"
    values |= dict.fromkeys(_switches(room), "on or off")
    return f"You can set {'; '.join(f'{name} to {value}' for name, value in values.items())}."


def with_setting(room: RoomPlace, typed: str) -> Roster:
    name, value = (*re.split(r"\s*=\s*|\s+", typed.strip().lower(), maxsplit=1), "")[:2]
    roster = room.roster
    if name in HOUSE_RULES:
        return replace(roster, rules=HouseRules(**asdict(roster.rules) | {name: value}))
    if name == "board":
        for board in _boards(room):
            if fold_name(board.name) == fold_name(value):
                return replace(roster, board=board)
    elif name == "clock" and value == "off":
        return replace(roster, clock=None)
    elif name == "clock" and value.isdecimal() and len(value) < 10:
        if int(value) not in CLOCKS:
            raise Refusal(f"a clock has {CLOCKS[0]} to {CLOCKS[-1]:,} seconds")
        return replace(roster, clock=int(value))
    elif name in _switches(room) and value in ("on", "off"):
        on = value == "on"
        return replace(roster, hints=on) if name == "hints" else replace(roster, private=on)
    raise Refusal(f"{quote(typed)} can't be set. {choices(room)}")


def _boards(room: RoomPlace) -> list[Board]:
    return room.boards or list(known_boards().values())


def _switches(room: RoomPlace) -> tuple[str, ...]:
    return ("hints", "private") if room.boards else ("hints",)
