"""Changing a waiting room's board, rules and clock by NAME=VALUE."""

import re
from dataclasses import replace
from typing import Any

from engine import Refusal
from engine.errors import quote
from engine.house_rules import HOUSE_RULES
from engine.text import fold_name
from fool_tui.storage.records import CLOCKS
from fool_tui.table.roster import Roster
from fool_tui.table.views import RoomView
from fool_tui.words.phrases import either


def choices(room: RoomView) -> str:
    """All that can be set, in one sentence."""
    values = {name: either(list(values)) for name, values in HOUSE_RULES.items()}
    values["board"] = either([board.name for board in room.boards])
    values["clock"] = "a number of seconds, or off"
    values |= dict.fromkeys(room.switches, "on or off")
    return f"You can set {'; '.join(f'{name} to {value}' for name, value in values.items())}."


def settings_of(roster: Roster, switches: tuple[str, ...]) -> list[str]:
    """The settings that would give this roster's game, as `with_setting` reads them."""
    values = {name: getattr(roster.rules, name) for name in HOUSE_RULES}
    values |= {"board": roster.board.name, "clock": roster.clock or "off"}
    values |= {name: "on" if getattr(roster, name) else "off" for name in switches}
    return [f"{name}={value}" for name, value in values.items()]


def with_setting(room: RoomView, typed: str) -> Roster:
    name, value, *_ = *re.split(r"\s*=\s*|\s+", typed.strip().lower(), maxsplit=1), ""
    roster = room.roster
    if name in HOUSE_RULES:
        return replace(roster, rules=replace(roster.rules, **{name: value}))
    if name == "board":
        for board in room.boards:
            if fold_name(board.name) == fold_name(value):
                return replace(roster, board=board)
    elif name == "clock" and value == "off":
        return replace(roster, clock=None)
    elif name == "clock" and value.isdecimal() and len(value) < 10:
        if int(value) not in CLOCKS:
            raise Refusal(f"a clock has {CLOCKS[0]} to {CLOCKS[-1]:,} seconds")
        return replace(roster, clock=int(value))
    elif name in room.switches and value in ("on", "off"):
        switched: dict[str, Any] = {name: value == "on"}
        return replace(roster, **switched)
    raise Refusal(f"{quote(typed)} can't be set. {choices(room)}")
