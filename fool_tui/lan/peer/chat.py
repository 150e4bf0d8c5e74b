"""Chat in a game. Each line is signed, so a peer who passes it on can't forge one."""

import secrets

from engine.setup import MAX_NAME
from engine.text import clean_text
from fool_tui.budget import Budget, Clock
from fool_tui.lan.errors import Breach
from fool_tui.lan.fields import SIGNATURE_BYTES, need_bytes
from fool_tui.lan.log.keys import Identity, digest, signed_by
from fool_tui.lan.log.terms import Terms
from fool_tui.storage.frames import Record
from fool_tui.table.chat import SPEAKING_RATE, clean_line, watcher_label
from fool_tui.table.updates import Said

# Twice what a speaker may say, because a network bunches lines up.
HEARING_RATE = (2 * SPEAKING_RATE[0], 2 * SPEAKING_RATE[1])
_NONCE_BYTES = 8
_REMEMBERED = 2000


class Chat:
    def __init__(self, me: Identity, name: str, terms: Terms, clock: Clock) -> None:
        self._me, self._name, self._terms = me, name, terms
        # Spectators share one budget, since anyone with the code can make more of them.
        self._hearing = {seat: Budget(*HEARING_RATE, clock) for seat in [*terms.stakes, None]}
        self._heard: dict[bytes, None] = {}

    def write(self, text: str) -> tuple[Said, Record]:
        text, nonce = clean_line(text), secrets.token_bytes(_NONCE_BYTES)
        line = {"key": self._me.key, "name": self._name, "text": text, "nonce": nonce}
        signed = digest("chat", self._terms.game, line)
        return self._keep(line, signed, self._me.sign(signed))

    def read(self, message: Record) -> tuple[Said, Record] | None:
        """The line, and the message to pass on, unless it is a repeat or over the rate limit."""
        key = need_bytes(message, "key")
        line = {
            "key": key,
            "name": clean_text(message.get("name"), "a name", MAX_NAME),
            "text": clean_line(message.get("text")),
            "nonce": need_bytes(message, "nonce", _NONCE_BYTES),
        }
        signed = digest("chat", self._terms.game, line)
        if signed in self._heard:
            return None
        signature = need_bytes(message, "signature", SIGNATURE_BYTES)
        if not signed_by(key, signature, signed):
            raise Breach("a chat line with a false signature")
        if not self._hearing[self._terms.seat_of(key)].spend():
            return None
        return self._keep(line, signed, signature)

    def _keep(self, line: Record, signed: bytes, signature: bytes) -> tuple[Said, Record]:
        self._heard[signed] = None
        if len(self._heard) > _REMEMBERED:
            del self._heard[next(iter(self._heard))]
        seat = self._terms.seat_of(line["key"])
        name = watcher_label(line["name"]) if seat is None else self._terms.names[seat]
        return Said(name, line["text"]), {"type": "chat", **line, "signature": signature}
