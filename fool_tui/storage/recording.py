"""Reading a game file: the sound part, and where it ends."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine import FoolError, History, Refusal
from engine.errors import quote
from engine.setup import BOT_LEVELS
from fool_tui.storage.disk import read_bytes
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.frames import MARK, MAX_FILE_BYTES, Damage, Record, check_mark, unframe
from fool_tui.storage.records import HandOver, need, unpack_event, unpack_header


class Recording:
    """A game as its records tell it. Every record, read or written, goes through `check`."""

    def __init__(self, first: Record) -> None:
        self.header = unpack_header(first)
        self.history = History(self.header.setup)
        self.records = [first]
        self.hand_overs: list[HandOver] = []
        self.size = 0  # of the sound part, in bytes
        self.checksum = 0
        self.problem: str | None = None
        self.damaged = False  # a problem worse than a torn last record

    @property
    def winner(self) -> str | None:
        seat = self.history.state.winner
        return None if seat is None else self.header.setup.names[seat]

    def bot_level(self, seat: int) -> str | None:
        """The level of the bot that now plays the seat, or None for a person."""
        handed = [hand_over.level for hand_over in self.hand_overs if hand_over.seat == seat]
        return handed[-1] if handed else self.header.setup.players[seat].bot

    def add(self, record: Record) -> None:
        """Take in a record, or raise a FoolError and change nothing."""
        self.check(record)()

    def check(self, record: Record) -> Callable[[], None]:
        """Raise a FoolError, or return what takes the record in, for a writer to call later."""
        history = self.history
        change: Callable[[], None] | None = None
        match record.get("type"):
            case "throw" | "choice":
                change = partial(history.steps.append, history.preview(unpack_event(record)))
            case "take_back":
                if (count := need(record, "to", int)) not in range(history.count):
                    raise FileError(f"a take-back to event {quote(count)} of {history.count}")
                change = partial(history.rewind, count)
            case "hand_over":
                seat, level = need(record, "seat", int), need(record, "level", str)
                if seat not in range(len(history.setup.players)) or level not in BOT_LEVELS:
                    raise FileError(f"seat {quote(seat)} can't go to a bot of {quote(level)}")
                change = partial(self.hand_overs.append, HandOver(history.count, seat, level))
            case "proof":
                pass  # LAN play's evidence: kept in `records`, and no part of the game itself
            case other:
                raise FileError(f"unknown record type {quote(other)}")

        def accept() -> None:
            if change:
                change()
            self.records.append(record)

        return accept

    def read_on(self, data: bytes) -> None:
        """Take in the bytes that follow the sound part."""
        end = self.size + len(data)
        self.problem = None
        try:
            for record, size, checksum in unframe(data, self.checksum):
                self.add(record)
                self.size += size
                self.checksum = checksum
        except FoolError as error:
            self.damaged = True
            count = self.history.count
            if isinstance(error, Refusal):
                self.problem = f"event {count + 1} is illegal: {error}"
            else:
                self.problem = f"damaged after event {count}, at byte {self.size}: {error}"
        else:
            if self.size < end:
                self.problem = f"cut off in its last record, after event {self.history.count}"

    def follow(self, path: Path) -> None:
        """Take in whatever has been appended to the file since it was read."""
        if not self.damaged:
            self.read_on(read_bytes(path, MAX_FILE_BYTES, self.size))


def parse_game(data: bytes) -> Recording:
    """Raises FileError unless at least the set-up is sound."""
    check_mark(data)
    try:
        first = next(unframe(data[len(MARK) :], 0), None)
    except Damage as error:
        raise FileError(f"the set-up is damaged: {error}") from error
    if first is None:
        raise FileError("the file is cut off before the end of its set-up")
    record, size, checksum = first
    try:
        recording = Recording(record)
    except FoolError as error:
        raise FileError(f"the set-up can't be used: {error}") from error
    recording.size, recording.checksum = len(MARK) + size, checksum
    recording.read_on(data[recording.size :])
    return recording


def read_game(path: Path) -> Recording:
    """The game in a file, which is only read. See `problem` for anything left out."""
    data = read_bytes(path, MAX_FILE_BYTES)
    try:
        return parse_game(data)
    except FileError as error:
        raise FileError(f"{show_path(path)}: {error}") from error
