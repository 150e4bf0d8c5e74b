"""Who is in the game just now. Each player signs a card about themselves, and all pass it on."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.setup import MAX_NAME, MAX_PLAYERS
from engine.text import clean_text
from fool_tui.budget import Budget, Clock
from fool_tui.lan.addresses import Address, read_address
from fool_tui.lan.errors import Breach
from fool_tui.lan.fields import (
    SIGNATURE_BYTES,
    need_bytes,
    need_list,
    need_number,
    need_numbers,
)
from fool_tui.lan.log.entries import Vote, read_vote
from fool_tui.lan.log.keys import Identity, digest, signed_by
from fool_tui.lan.log.terms import Terms
from fool_tui.storage.frames import Record

MAX_WATCHERS = 32
MAX_CARD_ADDRESSES = 4
_CARD_RATE = (60, 10)


class PresenceCard(NamedTuple):
    links: tuple[int, ...] = ()  # the seats that this player is connected to
    addresses: tuple[Address, ...] = ()
    watchers: tuple[str, ...] = ()
    gives_up: tuple[int, ...] = ()  # the seats that `vote` would hand to bots
    vote: Vote | None = None


class Presence:
    def __init__(self, me: Identity, terms: Terms, serial: int, clock: Clock) -> None:
        """`serial` should be above those of this seat's earlier runs, as the time is."""
        self.cards: dict[int, PresenceCard] = {}
        self.messages: dict[int, Record] = {}
        self.serials = [0] * MAX_PLAYERS
        self._me, self._terms, self._serial = me, terms, serial
        self._budgets = {seat: Budget(*_CARD_RATE, clock) for seat in terms.stakes}

    def write(self, seat: int, card: PresenceCard) -> Record | None:
        """My card as a message, unless it says nothing new."""
        if self.cards.get(seat) == card and self.serials[seat] == self._serial:
            return None
        self._serial += 1
        signature = self._me.sign(self._digest(seat, self._serial, card))
        return self._keep(seat, self._serial, card, signature)

    def read(self, message: Record) -> Record | None:
        """The card as a message to pass on, if it is news."""
        seat, serial = need_number(message, "seat"), need_number(message, "serial")
        if seat not in self._budgets:
            raise Breach("a card for a seat with no person")
        if serial <= self.serials[seat]:
            return None
        card = _read_card(message)
        key, signature = (
            self._terms.stakes[seat].key,
            need_bytes(message, "signature", SIGNATURE_BYTES),
        )
        if not signed_by(key, signature, self._digest(seat, serial, card)):
            raise Breach(f"a card that {self._terms.names[seat]} didn't sign")
        if key == self._me.key:  # from an earlier run, whose clock was ahead
            self._serial = max(self._serial, serial)
            return None
        # Spent after the signature check, so that forgeries can't use up a player's allowance.
        if not self._budgets[seat].spend():
            return None
        return self._keep(seat, serial, card, signature)

    def reach(self, neighbours: Iterable[int], within: frozenset[int]) -> frozenset[int]:
        """The seats that these neighbours lead to, themselves included."""
        reached: frozenset[int] = frozenset()
        front = within.intersection(neighbours)
        while front:
            reached |= front
            links = (link for seat in front for link in self.cards.get(seat, PresenceCard()).links)
            front = within.intersection(links) - reached
        return reached

    def _digest(self, seat: int, serial: int, card: PresenceCard) -> bytes:
        return digest("card", self._terms.game, seat, serial, card)

    def _keep(self, seat: int, serial: int, card: PresenceCard, signature: bytes) -> Record:
        self.cards[seat], self.serials[seat] = card, serial
        self.messages[seat] = {
            "type": "card",
            "seat": seat,
            "serial": serial,
            **card._asdict(),
            "vote": card.vote._asdict() if card.vote else None,
            "signature": signature,
        }
        return self.messages[seat]


def _read_card(message: Record) -> PresenceCard:
    watchers = need_list(message, "watchers", MAX_WATCHERS)
    return PresenceCard(
        need_numbers(message, "links"),
        tuple(map(read_address, need_list(message, "addresses", MAX_CARD_ADDRESSES))),
        tuple(clean_text(name, "a watcher's name", MAX_NAME) for name in watchers),
        need_numbers(message, "gives_up"),
        None if message.get("vote") is None else read_vote(message["vote"]),
    )
