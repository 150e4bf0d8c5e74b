"""The daily journey: a game of Free will against the expert, whose number gives its dice."""

from datetime import date

from engine import HouseRules, Player, Setup, SetupError
from fool_tui.storage.records import Daily, Header
from fool_tui.table.roster import with_bots

FIRST_DAY = date(2026, 12, 24)


def daily_number(day: date | None = None) -> int:
    """By default today's, in local time."""
    day = day or date.today()
    if day < FIRST_DAY:
        raise SetupError(f"there is no daily journey for {day}; the first is on {FIRST_DAY}")
    return (day - FIRST_DAY).days + 1


def daily_header(name: str, number: int, day_before: Daily | None) -> Header:
    """`day_before` is that day's journey, if this person played it to its end."""
    setup = Setup(with_bots([Player(name)], ["expert"]), rules=HouseRules(move="either"))
    streak = day_before.streak + 1 if day_before else 1
    return Header(setup, take_backs=False, daily=Daily(number, streak))
