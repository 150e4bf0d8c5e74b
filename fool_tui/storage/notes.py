"""Notes on a game's events. They are kept by game id in the data folder, never in the game file.

A note belongs to its event and to all the events before it. After a take-back, or in a copy of
the game that went another way, a note whose event no longer stands is kept but not shown.
"""

import contextlib
import json
import os
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Annotated

from msgspec import Meta, Struct

from engine import FoolError, History, Throw
from engine.history import MAX_EVENTS
from engine.text import clean_text
from fool_tui.storage.disk import read_bytes, write_whole
from fool_tui.storage.errors import FileError, SaveError, show_path, too_new, trying_to
from fool_tui.storage.home import data_folder
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import convert, plain

NOTES_VERSION = 1
MAX_NOTE = 500  # characters
MAX_NOTES = 1_000  # for one game
_MAX_BYTES = 4 * 2**20  # above MAX_NOTES notes of four bytes a character
_PATIENCE = 10  # seconds; another writer holds the lock only while it writes one small file
_JOINT = " / "  # between two notes on one event

Notes = Mapping[int, str]  # by event number; 0 is the start
NO_NOTES: Notes = MappingProxyType({})
_Stored = dict[tuple[int, int], str]  # by event number and the checksum of the events up to it


class _Note(Struct):
    event: Annotated[int, Meta(ge=0, le=MAX_EVENTS)]
    checksum: int
    text: str


class _Version(Struct):
    version: int


class _NotesFile(_Version):
    notes: list[_Note]


def clean_note(text: str) -> str:
    """The note as it is stored. Blank text gives "", which stands for no note."""
    return clean_text(text, "a note", MAX_NOTE) if text.strip() else ""


def check_count(count: int) -> None:
    if count > MAX_NOTES:
        raise FileError(f"a game can have at most {MAX_NOTES:,} notes; remove one first")


def read_notes(recording: Recording) -> dict[int, str]:
    """The notes on the game as it stands. Raises FileError if their file can't be used."""
    stored = _read(_path(recording))
    sums = _checksums(recording.history, max((number for number, _ in stored), default=0))
    return {number: text for number, crc in enumerate(sums) if (text := stored.get((number, crc)))}


def write_note(recording: Recording, number: int, text: str) -> None:
    """Set the note at an event, or with blank text remove it."""
    if number not in range(recording.history.count + 1):
        raise FileError(f"there is no event {number}; this game has {recording.history.count}")
    with _one_writer():
        _change(recording, {number: clean_note(text)})


def add_notes(recording: Recording, notes: Notes) -> None:
    """Take in imported notes. Where an event already has a different one, it gets both."""
    if not notes:
        return
    with _one_writer():
        ours = read_notes(recording)
        _change(recording, {n: _joined(n, ours.get(n), text) for n, text in notes.items()})


def _joined(number: int, ours: str | None, theirs: str) -> str:
    kept = ours.split(_JOINT) if ours else []
    text = _JOINT.join([*kept, *(part for part in theirs.split(_JOINT) if part not in kept)])
    if len(text) > MAX_NOTE:
        raise FileError(
            f"event {number} already has another note here, and the two are longer than "
            f"{MAX_NOTE} characters; shorten one"
        )
    return text


@contextlib.contextmanager
def _one_writer() -> Iterator[None]:
    import filelock  # slow to import, and most runs write no note

    folder = data_folder() / "notes"
    with trying_to("write in", folder):
        try:
            with filelock.FileLock(folder / ".lock", timeout=_PATIENCE):
                yield
        except filelock.Timeout as error:
            raise SaveError("another program is writing notes; try again") from error


def _change(recording: Recording, changes: Notes) -> None:
    path = _path(recording)
    stored = _read(path)  # afresh, since another viewer may have written meanwhile
    sums = _checksums(recording.history, max(changes))
    stored |= {(number, sums[number]): text for number, text in changes.items()}
    notes = [_Note(number, crc, text) for (number, crc), text in sorted(stored.items()) if text]
    check_count(len(notes))
    document = plain(_NotesFile(NOTES_VERSION, notes))
    write_whole(path, json.dumps(document, ensure_ascii=False, indent=1).encode())


def _path(recording: Recording) -> Path:
    # The prefix keeps an id such as "con" from naming a device on Windows.
    return data_folder() / "notes" / f"game-{recording.header.id}.json"


def _read(path: Path) -> _Stored:
    if not os.path.lexists(path):
        return {}
    data = read_bytes(path, _MAX_BYTES)
    try:
        document = json.loads(data)
        if (version := convert(document, _Version).version) > NOTES_VERSION:
            raise too_new("they are in format", version, NOTES_VERSION)
        notes = convert(document, _NotesFile).notes
        return {(note.event, note.checksum): clean_note(note.text) for note in notes}
    except (FoolError, ValueError, RecursionError) as error:
        reason = error if isinstance(error, FoolError) else "it isn't JSON; mend it or move it away"
        raise FileError(f"can't use the notes in {show_path(path)}: {reason}") from error


def _checksums(history: History, last: int) -> list[int]:
    """For each event up to the last that is wanted, a CRC-32 of all the events so far."""
    sums = [0]
    for event in history.events[:last]:
        answer = " ".join(map(str, event.faces)) if isinstance(event, Throw) else event.option
        sums.append(zlib.crc32(f"{event.seat} {answer}\n".encode(), sums[-1]))
    return sums
