"""Four messages, after which each end knows the other's key, and that it may be let in.

The first two agree on the link's keys, and hold only random values. All after them is encrypted.
A newcomer proves the code by SPAKE2, so that a recording of this is no help in guessing it. A
peer whose key is in the game's set-up proves that key alone.
"""

from typing import Annotated, Any

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from msgspec import Meta, Struct

from fool_tui.lan.addresses import PORTS
from fool_tui.lan.errors import Breach
from fool_tui.lan.log.keys import Hash, Identity, Signature, digest, signed_by
from fool_tui.lan.net.codes import bare_code
from fool_tui.lan.peer.messages import Name
from fool_tui.storage.records import plain


class Opening(Struct, frozen=True, forbid_unknown_fields=True):
    """One end's part in agreeing on the link's keys."""

    key: Hash
    exchange: Hash
    pake: Annotated[bytes, Meta(min_length=33, max_length=33)] | None


class Greeting(Struct, tag="hello", frozen=True, forbid_unknown_fields=True):
    opening: Opening
    game: Hash | None  # the game that the caller has already


class Welcome(Struct, tag="welcome", frozen=True, forbid_unknown_fields=True):
    opening: Opening
    signature: Signature


class Caller(Struct, frozen=True):
    """What a caller says about themselves."""

    name: Name
    port: Annotated[int, Meta(ge=0, le=PORTS[-1])]  # where they listen; 0 if nowhere
    sits: bool = False  # whether they would rather be refused than watch


class Introduction(Struct, tag="introduction", frozen=True):
    caller: Caller
    signature: Signature


class Admit(Struct, tag="admit", frozen=True):
    pass


class End:
    """One end's part in a handshake."""

    def __init__(self, me: Identity, code: str | None, calling: bool) -> None:
        self._me = me
        self._mine, self._theirs = ("caller", "answerer") if calling else ("answerer", "caller")
        self._exchange = X25519PrivateKey.generate()
        self._pake: Any = None
        if code is not None:
            # Imported late, because it is slow to load and a rejoin doesn't need it.
            from spake2 import SPAKE2_A, SPAKE2_B  # type: ignore[import-untyped]

            side = SPAKE2_A if calling else SPAKE2_B
            self._pake = side(bare_code(code), idA=b"fool caller", idB=b"fool answerer")
        exchange = self._exchange.public_key().public_bytes_raw()
        self.opening = Opening(me.key, exchange, self._pake.start() if self._pake else None)
        self._transcript = b""

    def agree(self, hello: Greeting, answer: Opening) -> tuple[bytes, bytes]:
        """The keys for what this end sends, and for what it reads."""
        theirs = answer if self._mine == "caller" else hello.opening
        self._transcript = digest("handshake", plain(hello), plain(answer))
        try:
            shared = self._exchange.exchange(X25519PublicKey.from_public_bytes(theirs.exchange))
            by_code = self._pake.finish(theirs.pake) if self._pake else b""
        except Exception as error:  # spake2 has several unrelated errors for a bad element
            raise Breach("it sent a key exchange that can't be used") from error
        secret = digest("session", self._transcript, shared, by_code)
        return digest(f"from {self._mine}", secret), digest(f"from {self._theirs}", secret)

    def signature(self) -> bytes:
        return self._me.sign(digest(self._mine, self._transcript))

    def check(self, key: bytes, signature: bytes) -> None:
        if not signed_by(key, signature, digest(self._theirs, self._transcript)):
            raise Breach("it doesn't hold the key that it claims")
