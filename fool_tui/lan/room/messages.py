"""The message in which the opener shows a waiting room to someone who has joined it."""

from msgspec.structs import replace

from fool_tui.lan.errors import Breach
from fool_tui.storage.frames import Record
from fool_tui.storage.records import convert, plain
from fool_tui.table.roster import RosterRecord
from fool_tui.table.views import RoomView


def pack_room(view: RoomView, opener: str) -> Record:
    """Chat has messages of its own, and the guest knows best how they reached the room."""
    sent = plain(replace(view, roster=RosterRecord.of(view.roster), chat=(), about=()))
    return {"type": "room", "view": sent, "opener": opener}


def read_room(message: Record) -> RoomView:
    """Raises FoolError."""
    sent = convert(message.get("view"), Record)
    roster = convert(sent.get("roster"), RosterRecord).unpack()
    view = convert(sent | {"roster": roster}, RoomView)
    if view.seat not in {None, *roster.people}:
        raise Breach("a seat is not at the table")
    return view
