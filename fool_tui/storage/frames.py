"""The bytes of a game file: a mark, then one checksummed frame for each record."""

import struct
import zlib
from collections.abc import Iterator
from typing import Any

import msgpack

from engine.errors import quote
from fool_tui.storage.errors import FileError, too_new

FORMAT_VERSION = 1
MAX_FILE_BYTES = 128 * 2**20
MAX_RECORD_BYTES = 2**16 - 1
MAX_RECORD_VALUES = 4096
MAX_DEPTH = 16

Record = dict[str, Any]

MAGIC = b"\x92\xadfools-journey"  # how a game file of any format version begins
MARK = MAGIC + bytes([FORMAT_VERSION])
# A frame is the msgpack array [~length, bin payload, checksum], in fixed widths. The length
# stands twice so that a damaged one can't pass for a torn end and cost the records after it.
_HEAD = struct.Struct(">BBHBH")
_TAIL = struct.Struct(">BI")
_SCALARS = frozenset([type(None), bool, int, str, bytes])


def _head(length: int) -> bytes:
    return _HEAD.pack(0x93, 0xCD, length ^ 0xFFFF, 0xC5, length)


def frame_end(checksum: int) -> bytes:
    return _TAIL.pack(0xCE, checksum)


def frame(record: Record, checksum: int) -> tuple[bytes, int]:
    """The record's frame after frames that ended in `checksum`, and the new checksum."""
    try:
        payload = msgpack.packb(record)
    except (OverflowError, UnicodeError) as error:
        raise FileError("a record holds a number or text that can't be stored") from error
    if len(payload) > MAX_RECORD_BYTES:
        raise FileError(f"a record can have at most {MAX_RECORD_BYTES:,} bytes")
    checksum = zlib.crc32(payload, checksum)
    return _head(len(payload)) + payload + frame_end(checksum), checksum


def check_mark(data: bytes) -> None:
    """Raise FileError unless `data` begins like a game file that we can read."""
    if data.startswith(MARK):
        return
    if not data:
        raise FileError("the file is empty")
    if MARK.startswith(data):
        raise FileError("the file is cut off before its set-up")
    if data.startswith(MAGIC) and FORMAT_VERSION < data[len(MAGIC)] < 0x80:
        raise too_new("the file is in format", data[len(MAGIC)], FORMAT_VERSION)
    raise FileError("this is not a Fool's Journey game file")


def unframe(data: bytes, checksum: int) -> Iterator[tuple[Record, int, int]]:
    """Each whole frame's record, size and checksum. Stops at a torn end; raises FileError."""
    # A power cut can leave a file longer than what was written, filled with zeros. A run of
    # zeros shorter than a frame's tail is kept, since it may be part of a checksum.
    written = len(data.rstrip(b"\0") if data.endswith(bytes(_TAIL.size)) else data)
    at = 0
    while written - at >= _HEAD.size:
        length = _HEAD.unpack_from(data, at)[-1]
        body = at + _HEAD.size
        end = body + length + _TAIL.size
        if data[at:body] != _head(length):
            raise FileError("a record's length is damaged")
        payload = data[body : body + length]
        checksum = zlib.crc32(payload, checksum)
        if data[body + length : end] != frame_end(checksum):
            if end > written:
                return
            raise FileError("a checksum doesn't match")
        yield _unpack(payload), end - at, checksum
        at = end


def count_values(value: Any, depth: int = MAX_DEPTH) -> int:
    """How many values a record holds. Raises FileError unless a file may hold them."""
    if type(value) in _SCALARS:
        return 1
    if type(value) not in (dict, list, tuple):
        raise FileError(f"a record can't hold {quote(value)}")
    if not depth:
        raise FileError(f"a record is nested deeper than {MAX_DEPTH} levels")
    if type(value) is dict:
        if odd := [key for key in value if type(key) is not str]:
            raise FileError(f"a record's keys must be text, not {quote(odd[0])}")
        value = value.values()
    if (count := 1 + sum(count_values(child, depth - 1) for child in value)) > MAX_RECORD_VALUES:
        raise FileError(f"a record holds more than {MAX_RECORD_VALUES:,} values")
    return count


def _unpack(payload: bytes) -> Record:
    try:
        # msgpack reserves room for what a header claims, at every level, before it reads on.
        record = msgpack.unpackb(
            payload,
            max_ext_len=0,
            max_array_len=min(MAX_RECORD_VALUES, len(payload)),
            max_map_len=min(MAX_RECORD_VALUES, len(payload)),
        )
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise FileError("a record isn't well-formed msgpack within the limits") from error
    if not isinstance(record, dict):
        raise FileError("a record isn't a map")
    return record
