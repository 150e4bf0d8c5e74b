"""Giving a place commands, as a front end does."""

from dataclasses import replace

from fool_tui.table import commands as c
from fool_tui.table.chat import Person
from fool_tui.table.room import Member, Room
from fool_tui.table.terms import settings_of
from fool_tui.table.views import RoomView


async def give(place, given=None):
    """Answer the pending question."""
    return await place.do(c.Answer(place.view().next_event, given))


def name_at(place, seat):
    view = place.view()
    return view.roster.players[seat].name if isinstance(view, RoomView) else view.names[seat]


def is_room(place):
    return isinstance(place.view(), RoomView)


async def arrange(opener, bots=0, board=None, **terms):
    """Seat casual bots, choose a board by name, and set the roster's other fields."""
    for _ in range(bots):
        await opener.do(c.AddBot())
    room = opener.view()
    for setting in settings_of(replace(room.roster, **terms), room.switches):
        await opener.do(c.Set(setting))
    if board:
        await opener.do(c.Set(f"board={board}"))


class BareRoom(Room):
    """A room with no network behind it. Seats are kept by name, and `make` gives each game."""

    def __init__(self, roster, make=None, about=()):
        super().__init__(roster)
        self.kept = {seat: roster.players[seat].name for seat in roster.awaited}
        self._make, self._about = make, about

    def come(self, name, sit=True):
        return Member(self, Person(name), sit)

    def launch(self):
        if self._make:
            self.began(lambda member: self._make(self.roster))

    def claim_of(self, person):
        return person.name

    def holds(self, person, claim):
        return person.name == claim

    def about(self):
        return self._about
