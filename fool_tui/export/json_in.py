"""Exported JSON Lines back into a game, every line checked against the rules."""

import io
import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any

import webencodings
from msgspec import UNSET, Meta, Struct, UnsetType

from engine import Choice, Event, FoolError, Refusal, State, Throw
from engine.errors import quote
from engine.text import fold_name
from fool_tui.storage.errors import FileError, too_new
from fool_tui.storage.frames import FORMAT_VERSION, MAGIC, Record
from fool_tui.storage.notes import Notes, check_count, clean_note
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import (
    Count,
    Kind,
    convert,
    pack_change,
    pack_event,
    pack_header,
    unpack_header,
)
from fool_tui.table.roster import seat_named

MAX_LINE = 2**17  # characters
MAX_LINES = 1_000_000


class _Format(Struct):
    format: Annotated[int, Meta(ge=1)]


class _Moment(Struct):
    after: Count
    player: str


class _Change(_Moment):
    level: str
    kind: Kind = "hand_over"


class _AnyLine(Struct, kw_only=True):
    note: str | None = None
    winner: str | UnsetType | None = UNSET
    by: str | None = None


class _SetupLine(_AnyLine):
    """What the first line has beside the keys of a game file's set-up."""

    manual_dice: bool | None = None
    practice: bool | None = None
    hand_overs: list[_Change] | None = None
    seat_changes: list[_Change] | None = None  # the hand-overs too, in their order among the rest
    resigning: list[_Moment] | None = None


class _EventLine(_AnyLine):
    event: int
    player: str
    faces: tuple[int, ...] | None = None
    choice: str | None = None
    tiles: dict[str, int] | None = None
    timed_out: bool | None = None
    resigning: bool | None = None


def read_json_lines(file: "io.BufferedReader[Any]") -> tuple[Recording, Notes]:
    """The game and its notes. Raises a FileError that names the first faulty line."""
    recording, number = None, 0
    changes: list[_Moment] = []
    notes: dict[int, str] = {}
    for number, text in _lines(file):
        try:
            record = _parse(text)
            line: _AnyLine
            if recording is None:
                recording, line, changes = _set_up(record)
            else:
                line = convert(record, _EventLine)
                _add_event(recording, line)
            if note := clean_note(line.note or ""):
                notes[recording.history.count] = note
                check_count(len(notes))
            while changes and changes[0].after == recording.history.count:
                _change_seat(recording, changes.pop(0))
            _check_ending(recording, line)
        except FoolError as error:
            raise FileError(f"line {number}: {error}") from error
    if recording is None:
        raise FileError("there is no line to import; make them with 'fool export --format json'")
    if changes:
        raise FileError(
            f"line {number}: the game ends at event {recording.history.count}, "
            f"but its set-up has a hand-over after event {changes[0].after}"
        )
    return recording, notes


def _lines(file: "io.BufferedReader[Any]") -> Iterator[tuple[int, str]]:
    """The lines that aren't blank, numbered as an editor would, in any usual encoding."""
    start = file.peek(len(MAGIC))
    if start.startswith(MAGIC):
        raise FileError("this is a game file already; open it with 'fool replay'")
    _, encoding = webencodings.decode(start, webencodings.UTF8)
    # Bad bytes become lone surrogates, and are found below in their own line.
    with io.TextIOWrapper(file, encoding.codec_info.name, "surrogateescape") as text:
        for number in range(1, MAX_LINES + 2):
            try:
                line = text.readline(MAX_LINE + 1)
                line.encode()
            except UnicodeError:
                raise FileError(f"line {number} isn't UTF-8 text; save the file as UTF-8") from None
            if not line:
                return
            if len(line.rstrip("\n")) > MAX_LINE:
                raise FileError(f"line {number} is longer than {MAX_LINE:,} characters")
            # A byte-order mark may begin the text, and DOS tools end it with Ctrl-Z.
            if line := line.strip().strip("\ufeff\x1a"):
                yield number, line
    raise FileError(f"there are more than {MAX_LINES:,} lines")


def _parse(line: str) -> Record:
    try:
        value = json.loads(line, object_pairs_hook=_unique_keys, parse_float=_whole_if_exact)
    except json.JSONDecodeError as error:
        raise FileError(
            f"this isn't one whole JSON object ({error.msg.lower().removesuffix(' at')} "
            f"at column {error.colno}); import reads what 'fool export --format json' writes"
        ) from error
    except (ValueError, RecursionError) as error:
        raise FileError("a number is too long, or the nesting too deep") from error
    if not isinstance(value, dict):
        raise FileError(f"each line must be one JSON object, not {quote(value)}")
    return value


def _unique_keys(pairs: list[tuple[str, Any]]) -> Record:
    record: Record = {}
    for key, value in pairs:
        if key in record:
            raise FileError(f"{quote(key)} stands twice; keep one")
        record[key] = value
    return record


def _whole_if_exact(text: str) -> int | float:
    """Tools that know only floats write 3 as 3.0. Past 2**53 they have lost digits."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _set_up(record: Record) -> tuple[Recording, _SetupLine, list[_Moment]]:
    if "format" not in record:
        raise FileError("the first line must be the set-up that 'fool export --format json' writes")
    if (version := convert(record, _Format).format) > FORMAT_VERSION:
        raise too_new("the export is in format", version, FORMAT_VERSION)
    line = convert(record, _SetupLine)
    # Whatever the line claims, no proofs come with it, so the game is a local one.
    dice = "manual" if line.manual_dice else "computer"
    local = {"type": "setup", "dice": dice, "lan": None, "practice": False}
    # Nor may a friend's daily journey take the place of one's own.
    header = unpack_header(record | local | {"daily": None})
    recording = Recording(pack_header(header))
    if line.practice and not recording.result.practice:
        recording = Recording(pack_header(replace(header, practice=True)))
    changes = [*(line.seat_changes or line.hand_overs or ()), *(line.resigning or ())]
    for change in changes:
        seat_named(header.setup.names, change.player)  # so that a fault is blamed on this line
    return recording, line, sorted(changes, key=lambda one: one.after)


def _change_seat(recording: Recording, change: _Moment) -> None:
    setup = recording.header.setup
    seat = seat_named(setup.names, change.player)
    if not isinstance(change, _Change):
        recording.add({"type": "resigning", "seat": seat})
        return
    people = {number for number, player in enumerate(setup.players) if not player.bot}
    alone = recording.resigned and people - recording.resigned == {seat}
    if change.kind == "took_win" and not alone:
        name = setup.names[seat]
        raise FileError(f"{name} can take the win only when the other people have resigned")
    recording.add(pack_change(seat, change.kind, change.level))


def _check_ending(recording: Recording, line: _AnyLine) -> None:
    if line.winner is UNSET:
        return
    names = recording.header.setup.names
    winner = None if line.winner is None else names[seat_named(names, line.winner)]
    outcome = recording.outcome
    if outcome is None or winner != recording.winner or line.by not in (None, outcome):
        raise FileError(
            f"the ending doesn't follow from the events, which give: {recording.result.ending}"
        )


def _add_event(recording: Recording, line: _EventLine) -> None:
    history = recording.history
    if line.event != history.count + 1:
        raise FileError(f"event {history.count + 1} should come next, not {quote(line.event)}")
    marks = {mark: True for mark in ("timed_out", "resigning") if getattr(line, mark)}
    try:
        recording.add(pack_event(_event(line, history.state)) | marks)
    except Refusal as error:
        raise FileError(f"event {line.event} is illegal: {error}") from error
    if line.tiles is not None:
        _check_tiles(line.tiles, history.state, line.event)


def _event(line: _EventLine, state: State) -> Event:
    seat = seat_named(state.setup.names, line.player)
    if line.faces is not None and line.choice is None:
        return Throw(seat, line.faces)
    if line.choice is not None and line.faces is None:
        options = state.question.options if state.question else ()
        spellings = {fold_name(option): option for option in options}
        return Choice(seat, spellings.get(fold_name(line.choice), line.choice))
    raise FileError("an event has either 'faces' or 'choice'")


def _check_tiles(tiles: dict[str, int], state: State, number: int) -> None:
    names = state.setup.names
    claimed = {seat_named(names, name): tile for name, tile in tiles.items()}
    if len(claimed) != len(tiles) or len(tiles) != len(names):
        raise FileError("'tiles' must name each player once")
    for seat, tile in claimed.items():
        if tile != state.pawns[seat].tile:
            raise FileError(
                f"after event {number} the rules put {names[seat]} on {state.pawns[seat].tile}, "
                f"not {quote(tile)}"
            )
