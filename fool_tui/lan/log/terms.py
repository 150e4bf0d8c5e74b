"""What a LAN game's set-up adds to a local one's. Every signature in the game covers it all."""

from collections.abc import Mapping
from typing import NamedTuple

from engine import Setup
from engine.errors import quote
from engine.setup import MAX_PLAYERS
from fool_tui.lan.errors import Breach
from fool_tui.lan.fields import need_bytes, need_list
from fool_tui.lan.log.keys import digest
from fool_tui.storage.frames import Record
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import Header, Series, need

PROTOCOL_VERSION = 1


class Stake(NamedTuple):
    """A person's public key, and their commitment to a chain of shares."""

    key: bytes
    commitment: bytes


class Terms(NamedTuple):
    game: bytes  # the hash of the whole set-up
    names: tuple[str, ...]
    stakes: dict[int, Stake]  # by seat; bots have none
    hints: bool

    def seat_of(self, key: bytes) -> int | None:
        return next((seat for seat, stake in self.stakes.items() if stake.key == key), None)


def lan_header(
    setup: Setup,
    stakes: Mapping[int, Stake],
    hints: bool,
    clock: int | None = None,
    series: Series | None = None,
) -> Header:
    lan = _pack(len(setup.players), stakes, hints)
    return Header(setup, "shared", lan=lan, clock=clock, series=series)


def _pack(count: int, stakes: Mapping[int, Stake], hints: bool) -> Record:
    seats = [stakes[seat]._asdict() if seat in stakes else None for seat in range(count)]
    return {"protocol": PROTOCOL_VERSION, "hints": hints, "seats": seats}


def read_terms(recording: Recording) -> Terms:
    header = recording.header
    lan, players = header.lan, header.setup.players
    if lan is None or header.dice != "shared" or header.seed is not None:
        raise Breach("the set-up doesn't hold the players' keys and commitments to shared dice")
    if (version := need(lan, "protocol", int)) != PROTOCOL_VERSION:
        raise Breach(
            f"the game follows LAN protocol {quote(version)}, and this program "
            f"{PROTOCOL_VERSION}; upgrade Fool's Journey"
        )
    stakes = {
        seat: Stake(need_bytes(stake, "key"), need_bytes(stake, "commitment"))
        for seat, stake in enumerate(need_list(lan, "seats", MAX_PLAYERS))
        if stake is not None
    }
    people = [seat for seat, player in enumerate(players) if player.bot is None]
    if not people or list(stakes) != people or len({s.key for s in stakes.values()}) < len(people):
        raise Breach("the set-up must give each person a key of their own, and bots none")
    hints = need(lan, "hints", bool)
    if lan != _pack(len(players), stakes, hints):
        raise Breach("the set-up holds more than this protocol knows")
    return Terms(digest("game", recording.records[0]), header.setup.names, stakes, hints)
