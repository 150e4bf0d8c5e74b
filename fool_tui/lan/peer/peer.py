"""One peer of a game, with no socket and no timer: messages and beats in, messages out."""

import time
from collections.abc import Callable
from functools import partial

from engine import Choice, FoolError, Question, Refusal
from engine.refusals import check
from fool_tui.budget import Clock
from fool_tui.lan.log.dice import MAX_THROWS
from fool_tui.lan.log.events import Evidence
from fool_tui.lan.log.keys import Identity
from fool_tui.lan.log.ledger import Ledger
from fool_tui.lan.peer.messages import (
    ChatLine,
    Entries,
    Have,
    Missed,
    PeerMessage,
    PresenceCard,
    Resign,
    SignalMessage,
)
from fool_tui.lan.peer.neighbours import Link, Neighbour, Neighbours
from fool_tui.lan.peer.notices import Notices
from fool_tui.lan.peer.replication import Replication
from fool_tui.lan.peer.signer import Signer
from fool_tui.lan.peer.talk import Chat, Gossip
from fool_tui.storage.errors import SaveError
from fool_tui.storage.frames import Record
from fool_tui.storage.records import convert
from fool_tui.table.updates import (
    Notice,
    SaveFailed,
    Signal,
    Signalled,
    Stopped,
    Subscriber,
    Update,
)

_SIGNAL_RATE = (20, 2)


class Peer:
    def __init__(
        self,
        me: Identity,
        name: str,
        ledger: Ledger,
        tell: Subscriber,
        serial: int | None = None,
        clock: Clock = time.monotonic,
    ) -> None:
        self.me, self.ledger = me, ledger
        self.signer = Signer(me, ledger)
        serial = time.time_ns() // 10**6 if serial is None else serial
        self.neighbours = Neighbours(me, ledger, self.signer, serial, clock)
        self.notices = Notices(ledger, self.signer, self.neighbours, tell)
        self.replication = Replication(ledger, self.signer, self.neighbours, self.notices, tell)
        self.stopped: str | None = None
        self.held = False  # by a write that failed
        self.is_ready = True  # while False, I reveal no share, so no throw can be made
        self.is_idle = False  # whether my turns have stopped waiting for me
        self._tell = tell
        self.chat = Chat(me, name, ledger.terms, clock)
        self._signals = Gossip("a signal", ledger.terms, _SIGNAL_RATE, clock)
        self._agreed: set[int] = set()
        self._up_to_date = False
        self._attempt(ledger.mend)

    def link_up(self, link: Link) -> None:
        neighbour = self.neighbours.add(link)
        self.replication.bring_up_to_date(neighbour)
        if neighbour.seat is not None:  # a spectator hears nothing from before they came
            for missed in self.chat.recent():
                link.send(missed)
        self._attempt()

    def link_down(self, link: Link) -> None:
        self.neighbours.remove(link)
        self._attempt()

    def receive(self, link: Link, message: Record) -> None:
        neighbour = self.neighbours.by_link.get(link)
        if neighbour and not neighbour.apart:
            self._attempt(partial(self._from, neighbour, partial(self._hear, neighbour, message)))

    def beat(self) -> None:
        """Call each second. It sends a `have` to every neighbour, which repairs any gap."""
        self.notices.beat()
        self._attempt()
        have = self._have()
        for neighbour in self.neighbours:
            neighbour.tell(have)

    def get_ready(self) -> None:
        self.is_ready = True
        for neighbour in self.neighbours:
            neighbour.tell(self._have())

    def answer(self, option: str | None, timed_out: bool = False) -> None:
        """Throw or choose, for myself or for a bot. The event is written as soon as it can be."""
        state, question = self.ledger.history.state, self._pending()
        if not self.signer.is_writer:
            raise Refusal(f"it is for {state.setup.names[question.seat]} to answer")
        if self.signer.answered:
            raise Refusal("you have answered, and the game waits for the others")
        if option is not None or not question.dice:
            check(state, Choice(question.seat, option or ""))
        self._attempt(partial(self.signer.answer, option, timed_out))

    def resign(self) -> None:
        """Announce my resignation now. It is logged after the pending throw."""
        self._pending()
        if (seat := self.signer.seat) is not None and seat not in self.signer.resigning:
            self._attempt(partial(self.replication.announce, self.signer.resignation(seat)))

    def take_win(self) -> None:
        self._pending()
        if not self.signer.is_last_standing:
            raise Refusal("you can take the win only when all the others have resigned")
        self.signer.takes_win = True
        self._attempt()

    def signal(self, what: Signal) -> None:
        signal = SignalMessage(what, self.ledger.point.events)
        self.neighbours.send(self._signals.sign(self.me, signal))

    def agree_to_hand_over(self, seat: int) -> None:
        self._pending()
        absent, names = self.neighbours.absent, self.neighbours.names
        if self.signer.seat is None:
            raise Refusal("only those who play can hand a seat to a bot")
        if seat in self.ledger.terms.stakes and seat not in self.ledger.point.shares:
            return  # it is done already
        if seat not in absent:
            raise Refusal("only the seat of a person who is away can go to a bot")
        self._agreed.add(seat)
        if rest := absent - self._agreed - self.signer.resigning:
            self._tell(Notice(f"The game needs {names(rest)} too, or a bot in their place."))
        self._attempt()
        if self.signer.gives_up and self.neighbours.present:
            self._tell(
                Notice(f"You agree; the hand-over needs {names(self.neighbours.present)} too.")
            )

    def say(self, text: str) -> None:
        said, message = self.chat.write(text)
        self.neighbours.send(message)
        self._tell(said)

    def retry(self) -> None:
        """Go on after a failed write. Links are remade, so that ignored entries come again."""
        if self.held:
            self.held = False
            for link in list(self.neighbours.by_link):
                self._drop(link, "starting afresh")
            self._attempt(self.ledger.mend)

    def _pending(self) -> Question:
        if self.stopped or not (question := self.ledger.question):
            raise Refusal(self.stopped or "the game is over")
        return question

    def _attempt(self, action: Callable[[], None] = lambda: None) -> None:
        """Run an action, write the entries that it makes possible, and tell the neighbours."""
        try:
            action()
            if not self.held:
                self._advance()
        except SaveError as error:
            self.held = True
            self._tell(SaveFailed(str(error)))
        self._spread()
        self.notices.look()

    def _from(self, neighbour: Neighbour, action: Callable[[], None]) -> None:
        """Act on what a neighbour sent, and drop the link if that fails a check."""
        try:
            action()
        except SaveError:
            raise
        except FoolError as error:
            self.notices.dropped(neighbour.link, str(error))
            self._drop(neighbour.link, str(error))

    def _drop(self, link: Link, reason: str) -> None:
        self.neighbours.remove(link)
        link.hang_up(reason)

    def _hear(self, neighbour: Neighbour, record: Record) -> None:
        message: PeerMessage = convert(record, PeerMessage)  # type: ignore[arg-type]
        match message:
            case Have():
                self._hear_have(neighbour, message)
            case Entries() if not self.held and not self.stopped:
                self.replication.take_entries(neighbour, message)
                if message.more:
                    neighbour.told = None
            case Evidence() if not self.held:
                self.replication.take_evidence(message)
            case Resign() if not self.held:
                self.replication.take_resignation(neighbour, message.resignation)
            case PresenceCard():
                self.neighbours.take_card(neighbour, message)
            case SignalMessage(what=what, events=events) if self._signals.is_news(message):
                if (seat := self.ledger.terms.seat_of(message.key)) is not None:
                    self._pass_on(neighbour, message, Signalled(seat, what, events))
            case ChatLine():
                self._pass_on(neighbour, message, self.chat.read(message))
            case Missed():
                for line in message.lines[: neighbour.missed_lines]:
                    neighbour.missed_lines -= 1
                    self._pass_on(neighbour, line, self.chat.read(line, was_missed=True))

    def _pass_on(self, source: Neighbour, message: PeerMessage, news: Update | None) -> None:
        if news:
            self.neighbours.send(message, but=source)
            self._tell(news)

    def _hear_have(self, neighbour: Neighbour, have: Have) -> None:
        if neighbour.have and have.entries < neighbour.have.entries:
            return
        neighbour.hear(have, self.ledger)
        neighbour.feed(self.ledger)
        for card in self.neighbours.cards:
            if card.serial > have.cards[card.seat]:
                neighbour.link.send(card)

    def _advance(self) -> None:
        while not self._stop_if_need_be():
            for neighbour in self.neighbours:
                if (have := neighbour.have) and have.head == self.ledger.point.head:
                    neighbour.was_level = True
                    self._up_to_date |= neighbour.seat in self.neighbours.others
                    if not self.signer.missing.isdisjoint(have.revealed):
                        self._from(neighbour, partial(self.signer.gather, have.revealed))
            self.signer.gives_up = tuple(sorted(self._seats_to_give_up()))
            # An old copy of the file could make an honest peer answer a question twice.
            may_write = self._up_to_date or not self.neighbours.others
            cards = self.neighbours.cards
            change = self.signer.ending() or self.signer.hand_over(cards)
            if not (entry := change or (self.signer.event() if may_write else None)):
                return
            try:
                self.replication.write_own(entry)
            except Refusal as limit:
                self._stop(str(limit))

    def _seats_to_give_up(self) -> frozenset[int]:
        """The seats to vote for: absent ones if I agree to that, or else resigned ones."""
        signer, neighbours = self.signer, self.neighbours
        absent = frozenset() if None in (signer.seat, signer.writer) else neighbours.absent
        self._agreed &= absent
        missed = absent - signer.resigning
        if self._agreed and missed <= self._agreed:
            return absent
        goes_along = self.is_idle or signer.seat in signer.resigning  # nobody is here to ask
        if missed and goes_along and neighbours.has_vote_for(absent):
            return absent
        return frozenset() if signer.seat in {None, *signer.due} else signer.leaving

    def _stop_if_need_be(self) -> bool:
        if accusation := self.ledger.accusation:
            self._stop(f"{accusation}, so the game is stopped")
        elif self.signer.out_of_shares:
            self._stop(f"the game has reached the limit of {MAX_THROWS:,} throws")
        return self.stopped is not None

    def _stop(self, reason: str) -> None:
        if not self.stopped:
            self.stopped = reason
            self._tell(Stopped(reason))

    def _spread(self) -> None:
        """Say what we have to those who are waiting to hear it. The rest hear at the next beat."""
        neighbours, writer = self.neighbours, self.signer.writer
        neighbours.send_card()
        have = self._have()
        is_near = writer is not None and (writer == self.signer.seat or writer in neighbours.linked)
        for neighbour in neighbours:
            is_waiting = not is_near or neighbour.seat == writer
            if neighbour.told is None or (is_waiting and self._is_news(neighbour, have)):
                neighbour.tell(have)

    def _is_news(self, neighbour: Neighbour, have: Have) -> bool:
        if neighbour.told is None or neighbour.told.head != have.head:
            return True
        shares = have.revealed.keys() - neighbour.told.revealed.keys()
        return not all(self.neighbours.hears_from(neighbour, seat) for seat in shares)

    def _have(self) -> Have:
        point = self.ledger.point
        shown = self.signer.shares if self.is_ready and not (self.stopped or self.held) else {}
        shares = tuple(shown.get(seat) for seat in range(max(shown, default=-1) + 1))
        serials = tuple(card.serial for card in self.neighbours.cards)
        return Have(point.count, point.head, shares, serials)
