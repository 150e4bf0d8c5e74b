"""Exported JSON Lines back into a game, every line checked against the rules."""

import codecs
import io
import json
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from engine import Choice, Event, FoolError, Refusal, State, Throw
from engine.errors import quote
from engine.history import MAX_EVENTS
from engine.setup import BOT_LEVELS
from engine.text import fold_name
from fool_tui.storage.errors import FileError, too_new
from fool_tui.storage.frames import FORMAT_VERSION, MAGIC, Record
from fool_tui.storage.notes import Notes, check_count, clean_note
from fool_tui.storage.recording import Recording, collector_paused
from fool_tui.storage.records import (
    Kind,
    SeatChange,
    need,
    optional,
    pack_change,
    pack_event,
    pack_header,
    unpack_header,
)

MAX_LINE = 2**17  # characters
MAX_LINES = 1_000_000


@collector_paused()
def read_json_lines(file: "io.BufferedReader[Any]") -> tuple[Recording, Notes]:
    """The game and its notes. Raises a FileError that names the first faulty line."""
    recording, number = None, 0
    changes: list[SeatChange] = []
    notes: dict[int, str] = {}
    for number, text in _lines(file):
        try:
            line = _parse(text)
            if recording is None:
                recording, changes = _set_up(line)
            else:
                _add_event(recording, line)
            if note := clean_note(optional(line, "note", str) or ""):
                notes[recording.history.count] = note
                check_count(len(notes))
            while changes and changes[0].after == recording.history.count:
                recording.add(pack_change(*changes.pop(0)[1:]))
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
    wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Bad bytes become lone surrogates, and are found below in their own line.
    errors = "surrogatepass" if wide else "surrogateescape"
    with io.TextIOWrapper(file, "utf-16" if wide else "utf-8-sig", errors) as text:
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
            # Ctrl-Z is how DOS tools end a text file.
            if line := line.strip().strip("\x1a"):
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


def _set_up(line: Record) -> tuple[Recording, list[SeatChange]]:
    if "format" not in line:
        raise FileError("the first line must be the set-up that 'fool export --format json' writes")
    version = need(line, "format", int)
    if version > FORMAT_VERSION:
        raise too_new("the export is in format", version, FORMAT_VERSION)
    if version < 1:
        raise FileError(f"'format' can't be {quote(version)}")
    # Whatever the line claims, no proofs come with it, so the game is a local one.
    dice = "manual" if optional(line, "manual_dice", bool) else "computer"
    header = unpack_header({**line, "type": "setup", "dice": dice, "lan": None})
    recording = Recording(pack_header(header))
    # `seat_changes` has the hand-overs too, in their order among the rest.
    entries = optional(line, "seat_changes", list) or optional(line, "hand_overs", list) or []
    changes = [_seat_change(one, header.setup.names) for one in entries]
    return recording, sorted(changes, key=lambda one: one.after)


def _seat_change(entry: Any, names: Sequence[str]) -> SeatChange:
    after, level = need(entry, "after", int), need(entry, "level", str)
    if after not in range(MAX_EVENTS + 1) or level not in BOT_LEVELS:
        raise FileError(f"no seat can go to a bot of {quote(level)} after event {quote(after)}")
    if (kind := entry.get("kind", "hand_over")) not in get_args(Kind):
        raise FileError(f"'kind' must be one of {', '.join(get_args(Kind))}, not {quote(kind)}")
    return SeatChange(after, _seat(need(entry, "player", str), names), kind, level)


def _add_event(recording: Recording, line: Record) -> None:
    history = recording.history
    number = need(line, "event", int)
    if number != history.count + 1:
        raise FileError(f"event {history.count + 1} should come next, not {quote(number)}")
    late = {"timed_out": True} if optional(line, "timed_out", bool) else {}
    try:
        recording.add(pack_event(_event(line, history.state)) | late)
    except Refusal as error:
        raise FileError(f"event {number} is illegal: {error}") from error
    if (tiles := optional(line, "tiles", dict)) is not None:
        _check_tiles(tiles, history.state, number)


def _event(line: Record, state: State) -> Event:
    seat = _seat(need(line, "player", str), state.setup.names)
    faces, choice = optional(line, "faces", list), optional(line, "choice", str)
    if faces is not None and choice is None:
        return Throw(seat, tuple(faces))
    if choice is not None and faces is None:
        options = state.question.options if state.question else ()
        return Choice(seat, _matching(choice, options) or choice)
    raise FileError("an event has either 'faces' or 'choice'")


def _check_tiles(tiles: Record, state: State, number: int) -> None:
    names = state.setup.names
    claimed = {_seat(name, names): need(tiles, name, int) for name in tiles}
    if len(claimed) != len(tiles) or len(tiles) != len(names):
        raise FileError("'tiles' must name each player once")
    for seat, tile in claimed.items():
        if tile != state.pawns[seat].tile:
            raise FileError(
                f"after event {number} the rules put {names[seat]} on {state.pawns[seat].tile}, "
                f"not {quote(tile)}"
            )


def _seat(name: str, names: Sequence[str]) -> int:
    if (known := _matching(name, names)) is None:
        raise FileError(f"{quote(name)} isn't a player; they are {', '.join(names)}")
    return names.index(known)


def _matching(text: str, known: Sequence[str]) -> str | None:
    if text in known:
        return text
    return next((one for one in known if fold_name(one) == fold_name(text)), None)
