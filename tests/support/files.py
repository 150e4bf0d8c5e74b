"""Game files for tests: sound ones, and ones that no writer of ours would make."""

import contextlib
import io
import struct
import tracemalloc
import zlib

import msgpack
import pytest

from fool_tui.export.json_in import read_json_lines
from fool_tui.storage.frames import MARK
from fool_tui.storage.home import bundled_games
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import pack_change, pack_header, pack_take_back

BUNDLED = {path.stem: path for path in bundled_games()}


def records_of(title):
    """A bundled game's records, as they would be written today."""
    game = read_game(BUNDLED[title])
    return [pack_header(game.header), *game.records[1:]]


def eventful_records():
    """A short game with every kind of record: 12 events stand, and a choice is among them."""
    first, *events = records_of("a-gift-of-a-win")
    proof = {"type": "proof", "shares": [b"\x00" * 8]}
    later = [
        pack_take_back(3),
        *events[3:8],
        pack_change(1, "hand_over", "casual"),
        proof,
        *events[8:12],
    ]
    return [first, *events[:5], *later]


def framed(records):
    """A file with sound frames and checksums around anything at all; bytes go in as they are."""
    parts, checksum = [MARK], 0
    for record in records:
        payload = record if isinstance(record, bytes) else msgpack.packb(record)
        checksum = zlib.crc32(payload, checksum)
        parts += [struct.pack(">BBHBH", 0x93, 0xCD, len(payload) ^ 0xFFFF, 0xC5, len(payload))]
        parts += [payload, struct.pack(">BI", 0xCE, checksum)]
    return b"".join(parts)


def saved(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(framed(records))
    return path


@contextlib.contextmanager
def room_for(size):
    """The system itself refuses to let any file grow past this size."""
    resource = pytest.importorskip("resource", reason="needs POSIX limits on file size")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def imported(data):
    return read_json_lines(io.BufferedReader(io.BytesIO(data)))[0]


def peak_memory(work):
    """What `work` returns, and the most bytes that it held at once."""
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
