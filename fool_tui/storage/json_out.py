"""A game as JSON Lines."""

import json
from collections.abc import Iterator

from engine import Choice, Step, Throw
from fool_tui.storage.frames import FORMAT_VERSION, Record
from fool_tui.storage.notes import NO_NOTES, Notes
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import pack_setup


def json_lines(recording: Recording, notes: Notes = NO_NOTES) -> Iterator[str]:
    """The game as it stands, without what was taken back. A LAN game's proofs stay behind."""
    header, names = recording.header, recording.header.setup.names
    yield json.dumps(
        {
            "format": FORMAT_VERSION,
            "rules_version": recording.records[0]["rules_version"],
            "id": header.id,
            "started": header.started,
            "manual_dice": header.dice == "manual",
            "seed": header.seed,
            **pack_setup(header.setup),
            "hand_overs": [
                {"after": after, "player": names[seat], "level": level}
                for after, seat, level in recording.hand_overs
            ],
        }
        | _note(notes, 0)
    )
    for number, step in enumerate(recording.history.steps[1:], 1):
        yield json.dumps(event_line(number, step) | _note(notes, number))


def _note(notes: Notes, number: int) -> Record:
    return {"note": notes[number]} if number in notes else {}


def event_line(number: int, step: Step) -> Record:
    """An event as exports and the line protocol both write it."""
    line: Record = {"event": number}
    names = step.state.setup.names
    match step.event:
        case Throw(seat, faces):
            line |= {"player": names[seat], "faces": faces}
        case Choice(seat, option):
            line |= {"player": names[seat], "choice": option}
    return line | {"tiles": step.state.tiles}
