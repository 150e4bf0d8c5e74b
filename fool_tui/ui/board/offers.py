"""The tiles that light up while a player chooses."""

from collections.abc import Mapping
from typing import NamedTuple

from engine import State
from engine.outlook import option_tiles


class Offer(NamedTuple):
    digit: int
    tile: int
    seat: int | None = None  # whose pawn, where the option is a player
    note: str = ""  # a few characters, such as a chance
    best: bool = False


def offers_in(
    state: State, notes: Mapping[str, str] | None = None, best: str | None = None
) -> list[Offer]:
    """One for each option that leads somewhere, with its note if `notes` has one."""
    if state.question is None or not state.question.options:
        return []
    seats = state.setup.names if state.question.about == "player" else ()
    tiles, notes = option_tiles(state), notes or {}
    return [
        Offer(
            digit,
            tiles[option],
            seats.index(option) if seats else None,
            notes.get(option, ""),
            option == best,
        )
        for digit, option in enumerate(state.question.options, 1)
        if option in tiles
    ]
