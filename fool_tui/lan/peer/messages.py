"""What the peers of a game say to each other."""

from typing import Annotated, Self

from msgspec import Meta, Struct, to_builtins
from msgspec.structs import replace

from engine.setup import MAX_NAME, MAX_PLAYERS, clean_name
from fool_tui.lan.addresses import Address, check_shared
from fool_tui.lan.log.events import Evidence
from fool_tui.lan.log.keys import Hash, Identity, Signature, digest, signed_by
from fool_tui.lan.log.ledger import Entry
from fool_tui.lan.log.seats import Resignation, Vote
from fool_tui.lan.log.terms import PER_SEAT, Seat, Seats
from fool_tui.storage.records import Count
from fool_tui.table.chat import MAX_CHAT
from fool_tui.table.updates import Signal

MAX_ENTRIES = 64  # in a message
MAX_MISSED = 32  # chat lines in a message
MAX_WATCHERS = 32
MAX_CARD_ADDRESSES = 4

Serial = Annotated[int, Meta(ge=0, lt=2**62)]
Name = Annotated[str, Meta(max_length=MAX_NAME)]


class Have(Struct, tag="have", frozen=True):
    """What a peer has: its log, and by seat the pending throw's shares and the cards' serials."""

    entries: Count
    head: Hash
    shares: Annotated[tuple[Hash | None, ...], PER_SEAT]
    cards: Annotated[tuple[Serial, ...], Meta(min_length=MAX_PLAYERS, max_length=MAX_PLAYERS)]

    @property
    def revealed(self) -> dict[int, bytes]:
        return {seat: share for seat, share in enumerate(self.shares) if share}


class Entries(Struct, tag="entries", frozen=True):
    after: Count
    head: Hash  # of the log that they follow
    entries: Annotated[tuple[Entry, ...], Meta(max_length=MAX_ENTRIES)]
    more: bool = False


class Resign(Struct, tag="resign", frozen=True):
    resignation: Resignation


class Signed(Struct, frozen=True, kw_only=True):
    """A message that others pass on, and so could otherwise forge."""

    signature: Signature = bytes(64)

    def signed(self, me: Identity, game: bytes) -> Self:
        return replace(self, signature=me.sign(self.digest(game)))

    def is_by(self, key: bytes, game: bytes) -> bool:
        return signed_by(key, self.signature, self.digest(game))

    def digest(self, game: bytes) -> bytes:
        fields = to_builtins(self, builtin_types=(bytes,))
        del fields["signature"]
        return digest("message", game, fields)


class PresenceCard(Signed, tag="card", frozen=True):
    """A player's word on themselves. The highest serial holds."""

    seat: Seat = 0
    serial: Serial = 0
    links: Seats = ()  # the seats that this player is connected to
    addresses: Annotated[tuple[Address, ...], Meta(max_length=MAX_CARD_ADDRESSES)] = ()
    watchers: Annotated[tuple[Name, ...], Meta(max_length=MAX_WATCHERS)] = ()
    gives_up: Seats = ()  # the seats that `vote` would hand to bots
    vote: Vote | None = None

    def check(self) -> None:
        for address in self.addresses:
            check_shared(address)
        for name in self.watchers:
            clean_name(name, "a watcher's name")


class Hearsay(Signed, frozen=True, kw_only=True):
    """A message that is passed on once, and never stored."""

    key: Hash = b""  # its signer's
    nonce: Annotated[bytes, Meta(max_length=8)] = b""


class ChatLine(Hearsay, tag="chat", frozen=True):
    name: Name
    text: Annotated[str, Meta(max_length=MAX_CHAT)]


class Missed(Struct, tag="missed", frozen=True):
    """Earlier chat, for a player whose link has just come up."""

    lines: Annotated[tuple[ChatLine, ...], Meta(max_length=MAX_MISSED)]


class SignalMessage(Hearsay, tag="signal", frozen=True):
    what: Signal
    events: Count


class Post(Hearsay, tag="post", frozen=True):
    """A message to or from a rematch's waiting room."""

    to: Hash | None
    body: Annotated[bytes, Meta(max_length=2**15)]


PeerMessage = Have | Entries | Resign | Evidence | PresenceCard | ChatLine | Missed | SignalMessage
