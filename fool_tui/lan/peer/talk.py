"""What people tell each other in passing: chat and signals. It is signed, and never stored."""

import secrets
from collections import deque
from collections.abc import Iterator

from engine.setup import MAX_NAME
from engine.text import clean_text
from fool_tui.budget import Budget, Clock
from fool_tui.lan.errors import Breach
from fool_tui.lan.log.keys import Identity
from fool_tui.lan.log.terms import Terms
from fool_tui.lan.peer.messages import MAX_MISSED, ChatLine, Missed, SignalMessage
from fool_tui.table.chat import SPEAKING_RATE, clean_line, watcher_label
from fool_tui.table.updates import Said, Signalled

# Twice what a speaker may say, because a network bunches lines up.
HEARING_RATE = (2 * SPEAKING_RATE[0], 2 * SPEAKING_RATE[1])
KEPT_LINES = 200  # for a player who comes back
_REMEMBERED = 2000
_SIGNAL_RATE = (20, 2)


class Chat:
    def __init__(self, me: Identity, name: str, terms: Terms, clock: Clock) -> None:
        self._me, self._name, self._terms = me, name, terms
        # Spectators share one budget, since anyone with the code can make more of them.
        self._hearing = {seat: Budget(*HEARING_RATE, clock) for seat in [*terms.stakes, None]}
        self._lines: deque[ChatLine] = deque(maxlen=_REMEMBERED)

    def write(self, text: str) -> tuple[Said, ChatLine]:
        line = ChatLine(self._me.key, self._name, clean_line(text), secrets.token_bytes(8))
        self._lines.append(line := line.signed(self._me, self._terms.game))
        return self._said(line), line

    def read(self, line: ChatLine, was_missed: bool = False) -> Said | None:
        """None for a repeat, or for a new line that is over the rate limit."""
        if line in self._lines:
            return None
        if not line.is_by(line.key, self._terms.game):
            raise Breach("a chat line with a false signature")
        said = self._said(line)
        if not (was_missed or self._hearing[self._terms.seat_of(line.key)].spend()):
            return None
        self._lines.append(line)
        return said

    def recent(self) -> Iterator[Missed]:
        lines = tuple(self._lines)[-KEPT_LINES:]
        return (Missed(lines[at : at + MAX_MISSED]) for at in range(0, len(lines), MAX_MISSED))

    def _said(self, line: ChatLine) -> Said:
        seat, name = self._terms.seat_of(line.key), clean_text(line.name, "a name", MAX_NAME)
        label = watcher_label(name) if seat is None else self._terms.names[seat]
        return Said(label, clean_line(line.text))


class Signals:
    def __init__(self, me: Identity, terms: Terms, serial: int, clock: Clock) -> None:
        """`serial` should be above those of this seat's earlier runs, as the time is."""
        self._me, self._terms, self._serial = me, terms, serial
        self._heard = dict.fromkeys(terms.stakes, 0)
        self._budgets = {seat: Budget(*_SIGNAL_RATE, clock) for seat in terms.stakes}

    def write(self, signal: Signalled) -> SignalMessage:
        self._heard[signal.seat] = self._serial = self._serial + 1
        message = SignalMessage(signal.seat, signal.what, signal.events, self._serial)
        return message.signed(self._me, self._terms.game)

    def read(self, message: SignalMessage) -> Signalled | None:
        """None for one that is old, or over the rate limit."""
        if (seat := message.seat) not in self._heard:
            raise Breach("a signal from a seat with no person")
        if message.serial <= self._heard[seat]:
            return None
        if not message.is_by(self._terms.stakes[seat].key, self._terms.game):
            raise Breach(f"a signal that {self._terms.names[seat]} didn't sign")
        self._heard[seat] = message.serial
        if not self._budgets[seat].spend():
            return None
        return Signalled(seat, message.what, message.events)
