"""A peer's neighbours, and who is present through them."""

from collections.abc import Iterable, Iterator

from fool_tui.budget import Clock
from fool_tui.lan.addresses import Address
from fool_tui.lan.log.keys import Identity
from fool_tui.lan.log.ledger import Ledger
from fool_tui.lan.peer.neighbour import Link, Neighbour
from fool_tui.lan.peer.presence import MAX_WATCHERS, Presence, PresenceCard
from fool_tui.lan.peer.signer import Signer
from fool_tui.storage.frames import Record
from fool_tui.words.phrases import listed


class Neighbours:
    def __init__(
        self, me: Identity, ledger: Ledger, signer: Signer, serial: int, clock: Clock
    ) -> None:
        self.by_link: dict[Link, Neighbour] = {}
        self.presence = Presence(me, ledger.terms, serial, clock)
        self.addresses: tuple[Address, ...] = ()  # where the others may find me
        self._ledger, self._signer = ledger, signer
        self.recount()

    def __iter__(self) -> Iterator[Neighbour]:
        """The neighbours who are on our branch."""
        return iter(self._with_us)

    def add(self, link: Link) -> Neighbour:
        self.by_link[link] = Neighbour(link, self._ledger.terms.seat_of(link.key))
        self.recount()
        return self.by_link[link]

    def remove(self, link: Link) -> None:
        self.by_link.pop(link, None)
        self.recount()

    def take_card(self, source: Neighbour, message: Record) -> None:
        if card := self.presence.read(message):
            self.send(card, but=source)
            self.recount()

    def recount(self) -> None:
        """Work out who is where, after a link, a card or the seating has changed."""
        seated = self._ledger.point.shares
        self._with_us = [each for each in self.by_link.values() if not each.apart]
        self.others = frozenset(seat for seat in seated if seat != self._signer.seat)
        self.linked = self.others.intersection(each.seat for each in self)
        parted = {each.seat for each in self.by_link.values() if each.apart}
        self.present = self.presence.reach(self.linked, self.others - parted)
        self.absent = self.others - self.present
        names = {self._name_of(each) for each in self if each.seat not in seated}
        self._own_watchers = tuple(sorted(names)[:MAX_WATCHERS])
        for seat in self.present:
            names.update(self.presence.cards.get(seat, PresenceCard()).watchers)
        self.watchers = tuple(sorted(names))

    @property
    def level(self) -> frozenset[int]:
        """The seats that need no entry from us: they have all, or a neighbour of theirs has."""
        head = self._ledger.point.head
        done = self.others.intersection(
            each.seat
            for each in self.by_link.values()
            if each.apart or (each.have and each.have.head == head)
        )
        return self.presence.reach(done, done | (self.others - self.linked))

    @property
    def is_caught_up(self) -> bool:
        """Whether we have all that some neighbour has said it has."""
        return any(each.have and each.have.entries <= self._ledger.point.count for each in self)

    def has_vote_for(self, seats: frozenset[int]) -> bool:
        """Whether a player who is present has voted to give just these seats to bots."""
        cards = (self.presence.cards.get(seat, PresenceCard()) for seat in self.present)
        return any(set(card.gives_up) == seats for card in cards)

    def hears_from(self, neighbour: Neighbour, seat: int | None) -> bool:
        """Whether a neighbour hears from this seat directly, so we need not pass its news on."""
        if neighbour.seat not in self._ledger.point.shares:
            return False
        card = self.presence.cards.get(neighbour.seat, PresenceCard())
        return seat == neighbour.seat or seat in card.links

    def send(self, message: Record, but: Neighbour | None = None) -> None:
        for each in self:
            if each is not but:
                each.link.send(message)

    def send_card(self) -> None:
        if (seat := self._signer.seat) is None:
            return
        links, signer = tuple(sorted(self.linked)), self._signer
        card = PresenceCard(
            links, self.addresses, self._own_watchers, signer.gives_up, signer.vote()
        )
        if message := self.presence.write(seat, card):
            self.send(message)

    def names(self, seats: Iterable[int]) -> str:
        return listed([self._ledger.terms.names[seat] for seat in sorted(seats)])

    def _name_of(self, neighbour: Neighbour) -> str:
        return neighbour.link.name if neighbour.seat is None else self.names([neighbour.seat])
