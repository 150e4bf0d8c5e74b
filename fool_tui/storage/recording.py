"""Reading a game file: the sound part, and where it ends."""

from collections.abc import Callable
from copy import copy
from functools import partial
from pathlib import Path

from engine import FoolError, Refusal
from engine.errors import quote
from fool_tui.storage.disk import read_bytes
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.frames import (
    MARK,
    MAX_FILE_BYTES,
    Record,
    check_mark,
    count_values,
    frame_end,
    unframe,
)
from fool_tui.storage.records import (
    FOR_GOOD,
    MAX_SCORED,
    ResigningRecord,
    SeatChange,
    Series,
    TakeBackRecord,
    convert,
    read_change,
    unpack_event,
)
from fool_tui.storage.released import upgrade
from fool_tui.storage.result import Answerer, Recorded, Result, answerers_of, result_of

# Small values take far more memory than bytes, so a file's size alone is no bound.
MAX_RECORDS = 400_000
MAX_VALUES = 8_000_000
MAX_SEAT_CHANGES = 1000
_CHUNK = 2**18  # several times the largest frame, so a chunk always holds a whole one


class Recording(Recorded):
    """A game as its records tell it. Every record, read or written, goes through `check`."""

    def __init__(self, first: Record) -> None:
        super().__init__(first)
        self._values = count_values(first)
        self._result: Result | None = None  # both are kept until the next record
        self._answerers: dict[int, Answerer] | None = None
        self.size = 0  # of the sound part, in bytes
        self.problem: str | None = None
        self.damaged = False  # a problem worse than a torn last record

    @property
    def result(self) -> Result:
        self._result = self._result or result_of(self)
        return self._result

    def answerer(self, number: int) -> Answerer:
        self._answerers = self._answerers or answerers_of(self)
        return self._answerers[number]

    def is_own(self, number: int) -> bool:
        """Whether this event is its player's own answer, and not the clock's or a stand-in's."""
        return self.answerer(number) in ("person", "bot")

    def chances_at_end(self, number: int) -> tuple[float, ...] | None:
        """The chances after this event, if a resignation settled them there."""
        if number != self.history.count or self.outcome != "resignation":
            return None
        seats = range(len(self.result.seats))
        return tuple(float(seat == self.result.winning_seat) for seat in seats)

    @property
    def winner(self) -> str | None:
        return self.result.winner if self.outcome else None

    @property
    def score(self) -> dict[str, int]:
        """Each player's wins in the series, with this game if it is over."""
        before = self.header.series.score if self.header.series else {}
        score = {name: before.get(name, 0) for name in self.header.setup.names}
        if self.winner and self.result.credited:
            score[self.winner] += 1
        return score

    def next_in_series(self) -> Series:
        """What a rematch carries. Those who have left keep their wins, in case they return."""
        series = self.header.series or Series(self.header.id, 1, {})
        wins = {name: wins for name, wins in (series.score | self.score).items() if wins}
        return Series(series.id, series.number + 1, dict(list(wins.items())[-MAX_SCORED:]))

    @property
    def hand_overs(self) -> list[SeatChange]:
        """The seats that have gone to bots for good, by agreement or by resignation."""
        return [each for each in self.seat_changes if each.kind in FOR_GOOD]

    @property
    def resigned(self) -> frozenset[int]:
        return frozenset(seat for seat, each in self._latest.items() if each.kind == "resigned")

    @property
    def standing_in(self) -> frozenset[int]:
        """The seats that a bot plays only until their people come back."""
        return frozenset(seat for seat, each in self._latest.items() if each.kind == "stand_in")

    def snapshot(self) -> "Recording":
        """A copy that the game can't change as it goes on."""
        frozen = copy(self)
        vars(frozen).update({name: copy(part) for name, part in vars(self).items()})
        frozen.history = self.history.snapshot()
        return frozen

    def bot_level(self, seat: int) -> str | None:
        """The level of the bot that now plays the seat, or None for a person."""
        change = self._latest.get(seat)
        if change and change.kind in (*FOR_GOOD, "stand_in"):
            return change.level
        return self.header.setup.players[seat].bot

    def add(self, record: Record) -> None:
        """Take in a record, or raise a FoolError and change nothing."""
        self.check(record)()

    def check(self, record: Record) -> Callable[[], None]:
        """Raise a FoolError, or return what takes the record in, for a writer to call later."""
        values = self._values + count_values(record)
        if len(self.records) >= MAX_RECORDS or values > MAX_VALUES:
            raise FileError(
                f"a file holds at most {MAX_RECORDS:,} records and {MAX_VALUES:,} values"
            )
        history = self.history
        change: Callable[[], None] | None = None
        current = upgrade(record)
        match current.get("type"):
            case "throw" | "choice":
                change = partial(history.steps.append, history.preview(unpack_event(record)))
            case "take_back":
                if (count := convert(record, TakeBackRecord).to) not in range(history.count):
                    raise FileError(f"a take-back to event {quote(count)} of {history.count}")
                change = partial(self._take_back, count)
            case "resigning":
                seat = convert(current, ResigningRecord).seat
                change = partial(self.resigning.update, {seat: history.count})
            case "proof":
                pass  # LAN play's evidence, and no part of the game itself
            case _ if moved := read_change(current, history.count, len(history.setup.players)):
                if len(self.seat_changes) >= MAX_SEAT_CHANGES:
                    raise FileError(f"seats can change hands {MAX_SEAT_CHANGES:,} times at most")
                change = partial(self._change_seat, moved)
            case other:
                raise FileError(f"unknown record type {quote(other)}")

        def accept() -> None:
            if change:
                change()
            if record.get("timed_out") is True and record["type"] in ("throw", "choice"):
                self.timed_out.add(history.count)
            if record.get("resigning") is True and record["type"] == "throw":
                self.last_throws.add(history.count)
            self.records.append(record)
            self._values, self._result, self._answerers = values, None, None

        return accept

    def read_on(self, data: bytes) -> None:
        """Take in the bytes that follow the sound part."""
        end = self.size + len(data)
        self.problem, self.damaged = None, False
        try:
            for record, size, checksum in unframe(data, self.checksum):
                self.add(record)
                self.size += size
                self.checksum = checksum
        except FoolError as error:
            self._stop_at(error)
        else:
            if self.size < end:
                self.problem = f"cut off in its last record, after event {self.history.count}"

    def follow(self, path: Path) -> None:
        """Catch up with the file, in place. If it is gone or holds another game, see `problem`."""
        end = frame_end(self.checksum)
        try:
            if read_bytes(path, MAX_FILE_BYTES, self.size - len(end), len(end)) != end:
                self._start_over(_read_start(path))
            self._read_rest(path)
        except FileError as error:
            self.problem = str(error)

    def _start_over(self, fresh: "Recording") -> None:
        """What was read is no longer there: a failed write was undone, or the file replaced."""
        if fresh.header != self.header:
            raise FileError("the file now holds another game; open it again to see that one")
        self.history.steps[:] = fresh.history.steps
        vars(self).update(vars(fresh), history=self.history)

    def _read_rest(self, path: Path) -> None:
        """A chunk at a time, so that junk is refused without being read."""
        while True:
            start = self.size
            data = read_bytes(path, MAX_FILE_BYTES, start, _CHUNK)
            self.read_on(data)
            if self.damaged or len(data) < _CHUNK:
                return
            if self.size == start:
                self._stop_at(FileError("a long stretch of it is zeros"))
                return

    def _stop_at(self, error: FoolError) -> None:
        self.damaged = True
        count = self.history.count
        if isinstance(error, Refusal):
            self.problem = f"event {count + 1} is illegal: {error}"
        else:
            self.problem = f"damaged after event {count}, at byte {self.size}: {error}"

    def _take_back(self, count: int) -> None:
        self.history.rewind(count)
        self.timed_out -= {number for number in self.timed_out if number > count}
        self.last_throws -= {number for number in self.last_throws if number > count}
        # Seat changes survive a take-back. Later ones move back to the last event that stands.
        self.seat_changes[:] = [c._replace(after=min(c.after, count)) for c in self.seat_changes]

    def _change_seat(self, change: SeatChange) -> None:
        before = self._latest.get(change.seat)
        # In a LAN game of release 1.1, a resignation may follow its hand-over, and replaces it.
        if change.kind == "resigned" and before == change._replace(kind="hand_over"):
            self.seat_changes[:] = [each for each in self.seat_changes if each is not before]
            before = None
        self.seat_changes.append(change)
        if not before or before.kind not in FOR_GOOD or change.kind == before.kind:
            self._latest[change.seat] = change


def parse_game(data: bytes) -> Recording:
    """Raises FileError unless at least the set-up is sound."""
    check_mark(data)
    try:
        first = next(unframe(data[len(MARK) :], 0), None)
    except FileError as error:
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
    recording = _read_start(path)
    recording._read_rest(path)
    return recording


def _read_start(path: Path) -> Recording:
    data = read_bytes(path, MAX_FILE_BYTES, most=_CHUNK)
    try:
        return parse_game(data)
    except FileError as error:
        raise FileError(f"{show_path(path)}: {error}") from error
