"""The only things that the rules can't work out for themselves."""

from typing import NamedTuple


class Throw(NamedTuple):
    seat: int
    faces: tuple[int, ...]


class Choice(NamedTuple):
    seat: int
    option: str


Event = Throw | Choice
