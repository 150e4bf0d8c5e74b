"""What a LAN game's set-up adds to a local one's. Every signature in the game covers it all."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from engine import Setup
from engine.setup import MAX_PLAYERS
from fool_tui.lan.errors import Breach
from fool_tui.lan.log.keys import Hash, digest
from fool_tui.storage.errors import too_new
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import Header, Series, convert, plain

# A game keeps the version that it began with. In 1, no head covers a timeout or a resignation.
LOG_VERSION = 2

Seat = Annotated[int, Meta(ge=0, lt=MAX_PLAYERS)]
PER_SEAT = Meta(max_length=MAX_PLAYERS)
Seats = Annotated[tuple[Seat, ...], PER_SEAT]


class Stake(Struct, frozen=True, forbid_unknown_fields=True):
    """A person's public key, and their commitment to a chain of shares."""

    key: Hash
    commitment: Hash


class Terms(NamedTuple):
    version: int
    game: bytes  # the hash of the whole set-up
    names: tuple[str, ...]
    stakes: dict[int, Stake]  # by seat; bots have none
    hints: bool

    def seat_of(self, key: bytes) -> int | None:
        return next((seat for seat, stake in self.stakes.items() if stake.key == key), None)


class _Version(Struct):
    protocol: Annotated[int, Meta(ge=1)]


class _TermsRecord(_Version, forbid_unknown_fields=True):
    hints: bool
    seats: list[Stake | None]


def lan_header(
    setup: Setup,
    stakes: Mapping[int, Stake],
    hints: bool,
    clock: int | None = None,
    series: Series | None = None,
) -> Header:
    seats = [stakes.get(seat) for seat in range(len(setup.players))]
    lan = plain(_TermsRecord(LOG_VERSION, hints, seats))
    return Header(setup, "shared", lan=lan, clock=clock, series=series)


def read_terms(recording: Recording) -> Terms:
    header = recording.header
    if header.lan is None or header.dice != "shared" or header.seed is not None:
        raise Breach("the set-up doesn't hold the players' keys and commitments to shared dice")
    if (version := convert(header.lan, _Version).protocol) > LOG_VERSION:
        raise too_new("the game's log has version", version, LOG_VERSION)
    lan = convert(header.lan, _TermsRecord)
    stakes = {seat: stake for seat, stake in enumerate(lan.seats) if stake}
    people = [seat for seat, player in enumerate(header.setup.players) if player.bot is None]
    if not people or list(stakes) != people or len({s.key for s in stakes.values()}) < len(people):
        raise Breach("the set-up must give each person a key of their own, and bots none")
    game = digest("game", recording.records[0])
    return Terms(version, game, header.setup.names, stakes, lan.hints)
