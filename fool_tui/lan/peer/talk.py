"""What people tell each other in passing: chat, signals and posts. None of it is stored."""

import secrets
from collections import deque
from collections.abc import Iterator
from typing import TypeVar

from msgspec.structs import replace

from engine.setup import clean_name
from fool_tui.budget import Budget, Clock
from fool_tui.lan.errors import Breach
from fool_tui.lan.log.keys import Identity
from fool_tui.lan.log.terms import Terms
from fool_tui.lan.peer.messages import MAX_MISSED, ChatLine, Hearsay, Missed
from fool_tui.table.chat import SPEAKING_RATE, clean_line, watcher_label
from fool_tui.table.updates import Said

H = TypeVar("H", bound=Hearsay)

# Twice what a speaker may say, because a network bunches lines up.
HEARING_RATE = (2 * SPEAKING_RATE[0], 2 * SPEAKING_RATE[1])
KEPT_LINES = 200  # for a player who comes back
_REMEMBERED = 2000


class Gossip:
    """Signs messages of one kind, and lets each that is heard through once."""

    def __init__(self, what: str, terms: Terms, rate: tuple[int, int], clock: Clock) -> None:
        self._what, self._terms = what, terms
        # Those with no seat share one budget, since anyone with the code can make more of them.
        self._budgets = {seat: Budget(*rate, clock) for seat in [*terms.stakes, None]}
        self._seen: deque[bytes] = deque(maxlen=_REMEMBERED)

    def sign(self, me: Identity, message: H) -> H:
        message = replace(message, key=me.key, nonce=secrets.token_bytes(8))
        self._seen.append(message.digest(self._terms.game))
        return message.signed(me, self._terms.game)

    def is_news(self, message: Hearsay, was_missed: bool = False) -> bool:
        """False for a repeat, or for a new one that is over the rate limit."""
        if (digest := message.digest(self._terms.game)) in self._seen:
            return False
        if not message.is_by(message.key, self._terms.game):
            raise Breach(f"{self._what} with a false signature")
        if not (was_missed or self._budgets[self._terms.seat_of(message.key)].spend()):
            return False
        self._seen.append(digest)
        return True


class Chat:
    def __init__(self, me: Identity, name: str, terms: Terms, clock: Clock) -> None:
        self._me, self._name = me, name
        # By key, those who have a seat in this game or in its rematch. Anyone else is watching.
        self.players = {stake.key: terms.names[seat] for seat, stake in terms.stakes.items()}
        self._gossip = Gossip("a chat line", terms, HEARING_RATE, clock)
        self._lines: deque[ChatLine] = deque(maxlen=KEPT_LINES)

    def write(self, text: str) -> tuple[Said, ChatLine]:
        line = self._gossip.sign(self._me, ChatLine(self._name, clean_line(text)))
        return self._keep(line), line

    def read(self, line: ChatLine, was_missed: bool = False) -> Said | None:
        return self._keep(line) if self._gossip.is_news(line, was_missed) else None

    def recent(self) -> Iterator[Missed]:
        lines = tuple(self._lines)
        return (Missed(lines[at : at + MAX_MISSED]) for at in range(0, len(lines), MAX_MISSED))

    def _keep(self, line: ChatLine) -> Said:
        watcher = watcher_label(clean_name(line.name))
        said = Said(self.players.get(line.key, watcher), clean_line(line.text))
        self._lines.append(line)
        return said
