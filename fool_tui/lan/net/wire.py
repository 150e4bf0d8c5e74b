"""A link's bytes: a greeting, then one frame for each message. No socket is in here."""

import hmac
import struct

import msgpack

from engine.text import is_control
from fool_tui.lan.errors import Breach
from fool_tui.lan.log.terms import PROTOCOL_VERSION
from fool_tui.storage.frames import Record

MAX_MESSAGE_BYTES = 2**16
MAX_HANDSHAKE_BYTES = 2**10
MAX_REASON = 300

_MAGIC = b"FOOL"
GREETING = _MAGIC + bytes([PROTOCOL_VERSION])
_LENGTH = struct.Struct(">I")
_TAG_BYTES = 16


def farewell(reason: str) -> Record:
    return {"type": "bye", "reason": reason[:MAX_REASON]}


def read_text(message: Record, key: str) -> str:
    """Another peer's prose, made safe to show."""
    text = message.get(key)
    text = text[:MAX_REASON] if isinstance(text, str) else ""
    return "".join("?" if is_control(char) else char for char in text) or "no reason was given"


class Wire:
    """One end. Once sealed, each frame ends in a tag that only the other end could have made."""

    def __init__(self) -> None:
        self._buffer = bytearray()
        self._greeted = self._was_greeted = False
        self._keys: tuple[bytes, bytes] | None = None
        self._sent = self._read = 0

    def seal(self, sending: bytes, reading: bytes) -> None:
        self._keys = (sending, reading)

    def pack(self, message: Record) -> bytes:
        body = msgpack.packb(message)
        if self._keys:
            body += _tag(self._keys[0], self._sent, body)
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
        limit = MAX_MESSAGE_BYTES if self._keys else MAX_HANDSHAKE_BYTES
        if length > limit:
            raise Breach(f"it sent a message of {length:,} bytes, over the limit of {limit:,}")
        end = _LENGTH.size + length
        if len(buffer) < end:
            return None
        body = bytes(buffer[_LENGTH.size : end])
        del buffer[:end]
        if self._keys:
            body, tag = body[:-_TAG_BYTES], body[-_TAG_BYTES:]
            if not hmac.compare_digest(tag, _tag(self._keys[1], self._read, body)):
                raise Breach("a message was changed on its way")
            self._read += 1
        return _unpack(body)

    def _read_greeting(self) -> bool:
        start = bytes(self._buffer[: len(GREETING)])
        if not _MAGIC.startswith(start[: len(_MAGIC)]):
            raise Breach("what answers there is not a Fool's Journey LAN game")
        if len(start) < len(GREETING):
            return False
        if start != GREETING:
            older = "this one" if start[-1] > PROTOCOL_VERSION else "that one"
            raise Breach(
                f"that program speaks LAN protocol {start[-1]}, and this one "
                f"{PROTOCOL_VERSION}; upgrade Fool's Journey on {older}"
            )
        del self._buffer[: len(GREETING)]
        self._was_greeted = True
        return True


def _tag(key: bytes, number: int, body: bytes) -> bytes:
    return hmac.digest(key, number.to_bytes(8, "big") + body, "sha256")[:_TAG_BYTES]


def _unpack(body: bytes) -> Record:
    try:
        message = msgpack.unpackb(body, max_ext_len=0)
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise Breach("it sent a message that isn't well-formed msgpack") from error
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        raise Breach("it sent a message with no type")
    return message
