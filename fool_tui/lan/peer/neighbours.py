"""A peer's neighbours: what each has, and so what it lacks, and who is present through them."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from engine.setup import MAX_PLAYERS
from fool_tui.budget import Budget, Clock
from fool_tui.lan.addresses import Address
from fool_tui.lan.errors import Breach
from fool_tui.lan.log.keys import Identity
from fool_tui.lan.log.ledger import Ledger
from fool_tui.lan.peer.messages import MAX_ENTRIES, MAX_WATCHERS, Entries, Have, PresenceCard
from fool_tui.lan.peer.signer import Signer
from fool_tui.lan.peer.talk import KEPT_LINES
from fool_tui.words.phrases import listed

_CARD_RATE = (60, 10)


class Link(Protocol):
    """Messages in order to an admitted peer, until it breaks. No method calls back."""

    key: bytes
    name: str

    def send(self, message: Struct) -> None: ...

    def allow(self, messages: int) -> None:
        """Let the other end send this many more messages before the rate limit applies."""

    def hang_up(self, reason: str) -> None: ...


class Neighbour:
    def __init__(self, link: Link, seat: int | None) -> None:
        self.link = link
        self.seat = seat  # as the set-up gave it, so a bot may have it by now
        self.have: Have | None = None
        self.told: Have | None = None
        self.was_level = False  # whether its log has been the same as ours, on this link
        self.apart = False  # on another branch: nothing more passes
        self.missed_lines = 0 if seat is None else KEPT_LINES  # how much earlier chat it may send
        self._sent = 0  # how many of our entries it has, or has on the way
        self._forked = False

    def hear(self, have: Have, ledger: Ledger) -> None:
        self.have = have
        if ledger.holds(have.entries, have.head):
            self.has(have.entries)
        elif have.entries <= ledger.point.count:
            self.forked()
        elif not self._forked:
            self.has(have.entries)  # it is ahead, so it will notice any fork itself

    def forked(self) -> None:
        """Our logs differ somewhere, so it must see ours from the start to find the place."""
        if not self._forked:
            self._forked, self._sent = True, 0

    def has(self, count: int) -> None:
        self._sent = max(self._sent, count)

    def feed(self, ledger: Ledger) -> None:
        """Send one batch of what it lacks. It asks for the next with a `have`."""
        count = ledger.point.count
        if self.have and self._sent < count and not self.apart:
            after, self._sent = self._sent, min(self._sent + MAX_ENTRIES, count)
            self.show(ledger, after, self._sent)
            self.link.allow(1)

    def show(self, ledger: Ledger, after: int, to: int) -> None:
        entries, head = tuple(ledger.entries[after:to]), ledger.points[after].head
        self.link.send(Entries(after, head, entries, more=to < ledger.point.count))

    def tell(self, have: Have) -> None:
        self.told = have
        self.link.send(have)


class Neighbours:
    """Each player signs a card about themselves and their links, and all pass it on."""

    def __init__(
        self, me: Identity, ledger: Ledger, signer: Signer, serial: int, clock: Clock
    ) -> None:
        """`serial` should be above those of this seat's earlier runs, as the time is."""
        self.by_link: dict[Link, Neighbour] = {}
        self.cards = [PresenceCard(seat) for seat in range(MAX_PLAYERS)]  # blank until one comes
        self.addresses: tuple[Address, ...] = ()  # where the others may find me
        self._me, self._ledger, self._signer, self._serial = me, ledger, signer, serial
        self._budgets = {seat: Budget(*_CARD_RATE, clock) for seat in ledger.terms.stakes}
        self._own_seat = ledger.terms.seat_of(me.key)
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

    def take_card(self, source: Neighbour, card: PresenceCard) -> None:
        seat, terms = card.seat, self._ledger.terms
        if seat not in terms.stakes:
            raise Breach("a card for a seat with no person")
        if card.serial <= self.cards[seat].serial:
            return
        if not card.is_by(terms.stakes[seat].key, terms.game):
            raise Breach(f"a card that {terms.names[seat]} didn't sign")
        card.check()
        if seat == self._own_seat:  # from an earlier run, whose clock was ahead
            self._serial = max(self._serial, card.serial)
        # Spent after the signature check, so that forgeries can't use up a player's allowance.
        elif self._budgets[seat].spend():
            self.cards[seat] = card
            self.send(card, but=source)
            self.recount()

    def recount(self) -> None:
        """Work out who is where, after a link, a card or the seating has changed."""
        seated = self._ledger.point.shares
        self._with_us = [each for each in self.by_link.values() if not each.apart]
        self.others = frozenset(seat for seat in seated if seat != self._signer.seat)
        self.linked = self.others.intersection(each.seat for each in self)
        parted = {each.seat for each in self.by_link.values() if each.apart}
        self.present = self._reach(self.linked, self.others - parted)
        self.absent = self.others - self.present
        # All who began the game and are still linked, though a bot may have their seat.
        people = frozenset(self._ledger.terms.stakes) - parted
        own = people.intersection([self._own_seat])
        self.linked_people = own | self._reach(self._links(), people - own)
        names = {self._name_of(each) for each in self if each.seat not in seated}
        self._own_watchers = tuple(sorted(names)[:MAX_WATCHERS])
        for seat in self.present:
            names.update(self.cards[seat].watchers)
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
        return self._reach(done, done | (self.others - self.linked))

    @property
    def is_caught_up(self) -> bool:
        """Whether we have all that some neighbour has said it has."""
        return any(each.have and each.have.entries <= self._ledger.point.count for each in self)

    def has_vote_for(self, seats: frozenset[int]) -> bool:
        """Whether a player who is present has voted to give just these seats to bots."""
        cards = (self.cards[seat] for seat in self.present)
        return any(set(card.gives_up) == seats for card in cards)

    def hears_from(self, neighbour: Neighbour, seat: int | None) -> bool:
        """Whether a neighbour hears from this seat directly, so we need not pass its news on."""
        if neighbour.seat not in self._ledger.point.shares:
            return False
        card = self.cards[neighbour.seat]
        return seat == neighbour.seat or seat in card.links

    def send(self, message: Struct, but: Neighbour | None = None) -> None:
        for each in self:
            if each is not but:
                each.link.send(message)

    def send_card(self) -> None:
        """Number, sign and send my card, unless it says nothing new."""
        if (seat := self._own_seat) is None:
            return
        links, signer = self._links(), self._signer
        card = PresenceCard(
            seat, 0, links, self.addresses, self._own_watchers, signer.gives_up, signer.vote()
        )
        last = self.cards[seat]
        if not last.serial or last != replace(card, serial=self._serial, signature=last.signature):
            self._serial += 1
            card = replace(card, serial=self._serial).signed(self._me, self._ledger.terms.game)
            self.cards[seat] = card
            self.send(card)

    def names(self, seats: Iterable[int]) -> str:
        return listed([self._ledger.terms.names[seat] for seat in sorted(seats)])

    def _reach(self, neighbours: Iterable[int], within: frozenset[int]) -> frozenset[int]:
        """The seats that these neighbours lead to, themselves included."""
        reached: frozenset[int] = frozenset()
        front = within.intersection(neighbours)
        while front:
            reached |= front
            links = (link for seat in front for link in self.cards[seat].links)
            front = within.intersection(links) - reached
        return reached

    def _links(self) -> tuple[int, ...]:
        return tuple(sorted({each.seat for each in self if each.seat is not None}))

    def _name_of(self, neighbour: Neighbour) -> str:
        return neighbour.link.name if neighbour.seat is None else self.names([neighbour.seat])
