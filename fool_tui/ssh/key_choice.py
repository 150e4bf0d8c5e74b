"""Which of the keys that a client offers should sign.

A client offers its keys one by one, and never says which is the last. We want the one that has the
name or its seats. If there is none, any other will do, but by then the client has moved on.
OpenSSH starts again from the top after a "partial success", so it is sent round twice. Another
client signs with its first key, and goes on to offer the rest.
"""

from collections.abc import Collection
from enum import Enum, auto


class Verdict(Enum):
    SIGN = auto()
    REFUSE = auto()
    LATER = auto()  # refuse, as a partial success


class KeyChoice:
    def __init__(self, wanted: Collection[str], keys_open: bool, goes_round: bool) -> None:
        """`keys_open` is whether a key can get a guest in, rather than only say who they are."""
        self._wanted, self._keys_open, self._goes_round = wanted, keys_open, goes_round
        self._put_off: dict[str, bool] = {}  # whether each key would admit the guest
        self.signed: list[str] = []
        self.admitted = False  # by a key that has signed
        self.settled = False  # no later key would be better

    def offered(self, fingerprint: str, opens: bool) -> Verdict:
        if self._is_best(fingerprint, opens):
            return Verdict.SIGN
        if not self._goes_round:
            better = not self.signed or fingerprint in self._wanted or (opens and not self.admitted)
            return Verdict.SIGN if better else Verdict.REFUSE
        if fingerprint not in self._put_off:
            self._put_off[fingerprint] = opens
            return Verdict.LATER
        best = max(self._put_off, key=lambda key: (self._put_off[key], key in self._wanted))
        return Verdict.SIGN if fingerprint == best else Verdict.REFUSE

    def has_signed(self, fingerprint: str, opens: bool) -> None:
        self.signed.append(fingerprint)
        self.admitted |= opens
        self.settled = self._goes_round or self._is_best(fingerprint, opens)

    def _is_best(self, fingerprint: str, opens: bool) -> bool:
        return (opens or not self._keys_open) and (not self._wanted or fingerprint in self._wanted)
