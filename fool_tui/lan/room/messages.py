"""What a waiting room and the people in it say to each other."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from fool_tui.lan.errors import Breach
from fool_tui.lan.log.keys import Hash, Signature, digest, signed_by
from fool_tui.lan.log.terms import PER_SEAT
from fool_tui.lan.net.mesh import Begin
from fool_tui.lan.net.wire import printable
from fool_tui.lan.peer.messages import Name
from fool_tui.storage.frames import Record
from fool_tui.storage.records import BoardRecord, Count, convert, plain
from fool_tui.table.roster import RosterRecord
from fool_tui.table.views import RoomView

Claim = frozenset[Hash]  # the keys by which a person is known


class Shown(Struct, tag="shown"):
    """A view, without its chat and the parts that each program knows best for itself."""

    roster: RosterRecord
    claims: Annotated[list[Claim], PER_SEAT]  # by seat
    rest: Record

    @classmethod
    def of(cls, view: RoomView, claims: Mapping[int, Claim]) -> "Shown":
        rest = plain(replace(view, roster=None, chat=(), about=(), boards=(), switches=()))
        by_seat = [claims.get(seat, frozenset()) for seat in range(len(view.roster.players))]
        return cls(RosterRecord.of(view.roster), by_seat, rest)

    def unpack(self) -> RoomView:
        """Raises FoolError."""
        roster = self.roster.unpack()
        view = convert(self.rest | {"roster": roster, "chat": (), "boards": ()}, RoomView)
        if view.seat not in {None, *roster.people}:
            raise Breach("a seat is not at the table")
        commands = {tag: why and printable(why) for tag, why in view.commands.items()}
        return replace(view, commands=commands, watchers=tuple(map(printable, view.watchers)))


class Enter(Struct, tag="enter"):
    """It may be repeated at any time, and is answered with the view."""

    name: Name
    commitment: Hash
    sits: bool
    waits: bool = False  # whether they ask that a rematch doesn't begin by itself
    # Their keys in earlier games, each with its signature of their new one.
    earlier: Annotated[list[tuple[Hash, Signature]], Meta(max_length=2)] = []
    seen: Shown | None = None  # the room as they last saw it, for a program that takes over

    def claim(self, key: bytes) -> Claim:
        signed = digest("returns", key)
        proven = (old for old, signature in self.earlier if signed_by(old, signature, signed))
        return frozenset([key, *proven])


class Do(Struct, tag="do"):
    number: Count
    command: Record
    board: BoardRecord | None = None  # the one that it sets, which only the sender may have


class Leave(Struct, tag="leave"):
    pass


class Answered(Struct, tag="answered"):
    number: Count
    refusal: str | None = None
    reply: str | None = None


class Told(Struct, tag="told"):
    text: str


class Chatted(Struct, tag="chatted"):
    number: Count  # so that a line which is sent again is shown once
    name: str
    text: str


RoomMessage = Enter | Do | Leave | Shown | Answered | Told | Chatted | Begin


def read_message(record: Record) -> RoomMessage:
    kinds: Any = RoomMessage
    message: RoomMessage = convert(record, kinds)
    return message
