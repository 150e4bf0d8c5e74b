"""Who is in the game just now. Each player signs a card about themselves, and all pass it on."""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.setup import MAX_PLAYERS
from fool_tui.budget import Budget, Clock
from fool_tui.lan.errors import Breach
from fool_tui.lan.log.keys import Identity
from fool_tui.lan.log.terms import Terms
from fool_tui.lan.peer.messages import PresenceCard

_CARD_RATE = (60, 10)


class Presence:
    def __init__(self, me: Identity, terms: Terms, serial: int, clock: Clock) -> None:
        """`serial` should be above those of this seat's earlier runs, as the time is."""
        self.cards = [PresenceCard(seat) for seat in range(MAX_PLAYERS)]  # blank until one comes
        self._me, self._terms, self._serial = me, terms, serial
        self._budgets = {seat: Budget(*_CARD_RATE, clock) for seat in terms.stakes}

    def write(self, card: PresenceCard) -> PresenceCard | None:
        """My card, numbered and signed, unless it says nothing new."""
        last = self.cards[card.seat]
        if last.serial and last == replace(card, serial=self._serial, signature=last.signature):
            return None
        self._serial += 1
        card = replace(card, serial=self._serial).signed(self._me, self._terms.game)
        self.cards[card.seat] = card
        return card

    def read(self, card: PresenceCard) -> bool:
        """Keep a card, and say whether it was news."""
        if (seat := card.seat) not in self._budgets:
            raise Breach("a card for a seat with no person")
        if card.serial <= self.cards[seat].serial:
            return False
        key = self._terms.stakes[seat].key
        if not card.is_by(key, self._terms.game):
            raise Breach(f"a card that {self._terms.names[seat]} didn't sign")
        card.check()
        if key == self._me.key:  # from an earlier run, whose clock was ahead
            self._serial = max(self._serial, card.serial)
            return False
        # Spent after the signature check, so that forgeries can't use up a player's allowance.
        if not self._budgets[seat].spend():
            return False
        self.cards[seat] = card
        return True

    def reach(self, neighbours: Iterable[int], within: frozenset[int]) -> frozenset[int]:
        """The seats that these neighbours lead to, themselves included."""
        reached: frozenset[int] = frozenset()
        front = within.intersection(neighbours)
        while front:
            reached |= front
            links = (link for seat in front for link in self.cards[seat].links)
            front = within.intersection(links) - reached
        return reached
