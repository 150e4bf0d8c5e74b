"""A link's bytes: a greeting, then one frame for each message. No socket is in here."""

import struct

import msgpack
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from msgspec import Struct, to_builtins

from engine.text import is_control
from fool_tui.lan.errors import Breach, LanError, NoSeat, OtherVersion
from fool_tui.storage.frames import Record

WIRE_VERSION = 2
MAX_MESSAGE_BYTES = 2**16
MAX_HANDSHAKE_BYTES = 2**10
MAX_REASON = 300

_MAGIC = b"FOOL"
GREETING = _MAGIC + bytes([WIRE_VERSION])
_LENGTH = struct.Struct(">I")


class Garbled(Breach):
    """A frame that wasn't made with this link's key."""


class KeepAlive(Struct, tag="ping"):
    pass


class Bye(Struct, tag="bye"):
    """A refusal, or the last message."""

    reason: str
    no_seat: bool = False  # whether the caller could watch instead

    @property
    def error(self) -> LanError:
        kind = NoSeat if self.no_seat else LanError
        return kind(printable(self.reason) or "no reason was given")


def printable(text: str) -> str:
    """Another peer's prose, made safe to show."""
    return "".join("?" if is_control(char) else char for char in text[:MAX_REASON])


class Wire:
    """One end. Once it is sealed, each frame is encrypted under its direction's key."""

    def __init__(self) -> None:
        self._buffer = bytearray()
        self._greeted = self._was_greeted = False
        self._sending: ChaCha20Poly1305 | None = None
        self._reading: ChaCha20Poly1305 | None = None
        self._sent = self._read = 0

    def seal(self, sending: bytes, reading: bytes) -> None:
        self._sending, self._reading = ChaCha20Poly1305(sending), ChaCha20Poly1305(reading)

    def pack(self, message: object) -> bytes:
        body = pack_message(message)
        if self._sending:
            body = self._sending.encrypt(_nonce(self._sent), body, None)
            self._sent += 1
        greeting, self._greeted = b"" if self._greeted else GREETING, True
        return greeting + _LENGTH.pack(len(body)) + body

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def read(self) -> Record | None:
        """The next message, if all of it is here. Raises Breach."""
        buffer = self._buffer
        if not (self._was_greeted or self._read_greeting()) or len(buffer) < _LENGTH.size:
            return None
        (length,) = _LENGTH.unpack_from(buffer)
        limit = MAX_MESSAGE_BYTES if self._read else MAX_HANDSHAKE_BYTES
        if length > limit:
            raise Breach(f"it sent a message of {length:,} bytes, over the limit of {limit:,}")
        end = _LENGTH.size + length
        if len(buffer) < end:
            return None
        body = bytes(buffer[_LENGTH.size : end])
        del buffer[:end]
        if self._reading:
            try:
                body = self._reading.decrypt(_nonce(self._read), body, None)
            except InvalidTag:
                raise Garbled("a message was changed on its way") from None
            self._read += 1
        return unpack_message(body)

    def _read_greeting(self) -> bool:
        start = bytes(self._buffer[: len(GREETING)])
        if not _MAGIC.startswith(start[: len(_MAGIC)]):
            raise Breach("what answers there is not a Fool's Journey LAN game")
        if len(start) < len(GREETING):
            return False
        if start != GREETING:
            older = "this one" if start[-1] > WIRE_VERSION else "that one"
            raise OtherVersion(
                f"that program speaks LAN protocol {start[-1]}, and this one "
                f"{WIRE_VERSION}; upgrade Fool's Journey on {older}"
            )
        del self._buffer[: len(GREETING)]
        self._was_greeted = True
        return True


def _nonce(number: int) -> bytes:
    return number.to_bytes(12, "big")


def pack_message(message: object) -> bytes:
    return bytes(msgpack.packb(to_builtins(message, builtin_types=(bytes,))))


def unpack_message(body: bytes) -> Record:
    try:
        message = msgpack.unpackb(body, max_ext_len=0)
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise Breach("it sent a message that isn't well-formed msgpack") from error
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        raise Breach("it sent a message with no type")
    return message
