"""What a player tells the other tables in passing. It is signed and passed on, but never stored."""

from typing import get_args

from fool_tui.budget import Budget, Clock
from fool_tui.lan.errors import Breach
from fool_tui.lan.fields import SIGNATURE_BYTES, need_bytes, need_number
from fool_tui.lan.log.keys import Identity, digest, signed_by
from fool_tui.lan.log.terms import Terms
from fool_tui.storage.frames import Record
from fool_tui.table.updates import Signal, Signalled

_RATE = (20, 2)


class Signals:
    def __init__(self, me: Identity, terms: Terms, serial: int, clock: Clock) -> None:
        """`serial` should be above those of this seat's earlier runs, as the time is."""
        self._me, self._terms, self._serial = me, terms, serial
        self._heard = dict.fromkeys(terms.stakes, 0)
        self._budgets = {seat: Budget(*_RATE, clock) for seat in terms.stakes}

    def write(self, signal: Signalled) -> Record:
        self._heard[signal.seat] = self._serial = self._serial + 1
        return _pack(signal, self._serial, self._me.sign(self._digest(signal, self._serial)))

    def read(self, message: Record) -> tuple[Signalled, Record] | None:
        """The signal, and the message to pass on, unless it is old or a later release's."""
        seat, serial = need_number(message, "seat"), need_number(message, "serial")
        if seat not in self._heard:
            raise Breach("a signal from a seat with no person")
        if serial <= self._heard[seat] or message.get("what") not in get_args(Signal):
            return None
        signal = Signalled(seat, message["what"], need_number(message, "events"))
        signature = need_bytes(message, "signature", SIGNATURE_BYTES)
        if not signed_by(self._terms.stakes[seat].key, signature, self._digest(signal, serial)):
            raise Breach(f"a signal that {self._terms.names[seat]} didn't sign")
        self._heard[seat] = serial
        return (signal, _pack(signal, serial, signature)) if self._budgets[seat].spend() else None

    def _digest(self, signal: Signalled, serial: int) -> bytes:
        return digest("signal", self._terms.game, serial, signal)


def _pack(signal: Signalled, serial: int, signature: bytes) -> Record:
    return {"type": "signal", **signal._asdict(), "serial": serial, "signature": signature}
