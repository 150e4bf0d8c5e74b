"""Four messages, after which each end knows the other's key, and that it may be let in.

A newcomer proves the code by SPAKE2, so that a recording of this is no help in guessing it. A
peer whose key is in the game's set-up proves that key alone.
"""

import hmac
from typing import Any, NamedTuple

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from engine.setup import MAX_NAME
from engine.text import clean_text
from fool_tui.lan.addresses import PORTS
from fool_tui.lan.errors import Breach, LanError
from fool_tui.lan.features import FEATURES, read_features
from fool_tui.lan.fields import SIGNATURE_BYTES, need_bytes, need_number
from fool_tui.lan.log.keys import Identity, digest, signed_by
from fool_tui.lan.net.codes import password
from fool_tui.lan.net.wire import read_text
from fool_tui.storage.frames import Record
from fool_tui.storage.records import Series, need

_PAKE_BYTES = 33
ANOTHER_GAME = "another game is played here"
WRONG_CODE = "that is not this game's code; ask a player for it again"


class NextGame(NamedTuple):
    """The rematch that a player of the last game is looking for."""

    series: str
    number: int
    waits: bool  # whether they ask that it doesn't begin by itself


class Caller(NamedTuple):
    """What a caller says about themselves in `hello`."""

    key: bytes
    name: str
    port: int  # where they listen; 0 if nowhere
    game: bytes | None = None  # the game that they have already
    commitment: bytes | None = None  # only from one who wants a seat
    can: tuple[str, ...] = FEATURES
    rematch: NextGame | None = None

    def signed(self) -> Record:
        """The fields that the transcript covers. Release 1.0 knows of no others."""
        return {k: value for k, value in self._asdict().items() if k not in ("can", "rematch")}

    def check_series(self, series: Series | None) -> None:
        """Raise LanError if they look for a rematch, and this is not it or a later one."""
        wanted = self.rematch
        if wanted and not (
            series and series.id == wanted.series and series.number >= wanted.number
        ):
            raise LanError("the rematch is not here")


class _End:
    def __init__(self, me: Identity, code: str | None, calling: bool) -> None:
        self._me = me
        self._exchange = X25519PrivateKey.generate()
        self._pake: Any = None
        if code is not None:
            # Imported late, because it is slow to load and a rejoin doesn't need it.
            from spake2 import SPAKE2_A, SPAKE2_B  # type: ignore[import-untyped]

            side = SPAKE2_A if calling else SPAKE2_B
            self._pake = side(password(code), idA=b"fool caller", idB=b"fool answerer")
        self._offer: Record = {
            "exchange": self._exchange.public_key().public_bytes_raw(),
            "pake": self._pake.start() if self._pake else None,
        }
        self._transcript = self._secret = b""

    def _agree(self, hello: Record, welcome: Record, theirs: Record) -> None:
        self._transcript = digest("handshake", hello, welcome)
        try:
            shared = self._exchange.exchange(X25519PublicKey.from_public_bytes(theirs["exchange"]))
            by_code = self._pake.finish(theirs["pake"]) if self._pake else b""
        except Exception as error:  # spake2 has several unrelated errors for a bad element
            raise Breach("it sent a key exchange that can't be used") from error
        self._secret = digest("session", self._transcript, shared, by_code)

    def _signature(self, role: str) -> bytes:
        return self._me.sign(digest(role, self._transcript))

    def _check_signature(self, key: bytes, role: str, message: Record) -> None:
        signature = need_bytes(message, "signature", SIGNATURE_BYTES)
        if not signed_by(key, signature, digest(role, self._transcript)):
            raise Breach("it doesn't hold the key that it claims")

    def _derived(self, purpose: str) -> bytes:
        return digest(purpose, self._secret)

    def _check_tag(self, purpose: str, message: Record) -> None:
        if not hmac.compare_digest(need_bytes(message, "tag"), self._derived(purpose)):
            raise LanError(WRONG_CODE)


class Calling(_End):
    def __init__(self, me: Identity, caller: Caller, code: str | None) -> None:
        super().__init__(me, code, calling=True)
        self._hello = {**caller.signed(), **self._offer}
        self.hello = {"type": "hello", **self._hello}
        if caller.can:
            self.hello["can"] = caller.can
        if caller.rematch:
            self.hello["rematch"] = caller.rematch._asdict()

    def read_welcome(self, message: Record) -> bytes:
        """The key of the one who answered."""
        _expect(message, "welcome")
        welcome = {"key": need_bytes(message, "key"), **_read_offer(message)}
        self._agree(self._hello, welcome, welcome)
        self._check_signature(welcome["key"], "answerer", message)
        return need_bytes(message, "key")

    def proof(self) -> Record:
        return {
            "type": "proof",
            "signature": self._signature("caller"),
            "tag": self._derived("proof"),
        }

    def read_admit(self, message: Record) -> tuple[bytes, bytes]:
        """The keys that seal the wire."""
        _expect(message, "admit")
        self._check_tag("admit", message)
        return self._derived("from caller"), self._derived("from answerer")


class Answering(_End):
    def __init__(self, me: Identity, hello: Record, code: str) -> None:
        self._caller, theirs = read_hello(hello), _read_offer(hello)
        super().__init__(me, code if theirs["pake"] else None, calling=False)
        welcome = {"key": me.key, **self._offer}
        self._agree({**self._caller.signed(), **theirs}, welcome, theirs)
        self.welcome = {"type": "welcome", **welcome, "signature": self._signature("answerer")}
        if self._caller.can:
            self.welcome["can"] = FEATURES

    def read_proof(self, message: Record) -> tuple[bytes, bytes]:
        """The keys that seal the wire, after `admit`. Raises LanError at a wrong code."""
        _expect(message, "proof")
        self._check_signature(self._caller.key, "caller", message)
        self._check_tag("proof", message)
        return self._derived("from answerer"), self._derived("from caller")

    def admit(self) -> Record:
        return {"type": "admit", "tag": self._derived("admit")}


def read_hello(hello: Record) -> Caller:
    _expect(hello, "hello")
    return Caller(
        need_bytes(hello, "key"),
        clean_text(hello.get("name"), "a name", MAX_NAME),
        need_number(hello, "port", PORTS),
        None if hello.get("game") is None else need_bytes(hello, "game"),
        None if hello.get("commitment") is None else need_bytes(hello, "commitment"),
        read_features(hello),
        None if hello.get("rematch") is None else _read_next_game(hello["rematch"]),
    )


def _read_next_game(wish: object) -> NextGame:
    return NextGame(
        need(wish, "series", str), need_number(wish, "number"), need(wish, "waits", bool)
    )


def _read_offer(message: Record) -> Record:
    pake = None if message.get("pake") is None else need_bytes(message, "pake", _PAKE_BYTES)
    return {"exchange": need_bytes(message, "exchange"), "pake": pake}


def _expect(message: Record, kind: str) -> None:
    if message["type"] == "bye":
        raise LanError(read_text(message, "reason"))
    if message["type"] != kind:
        raise Breach(f"it sent something else than a {kind}")
