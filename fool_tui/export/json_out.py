"""A game as JSON Lines."""

import json
from collections.abc import Iterator

from engine import Choice, Step, Throw
from fool_tui.storage.frames import FORMAT_VERSION, Record
from fool_tui.storage.notes import NO_NOTES, Notes
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import pack_header, pack_setup

_IF_ANY = ("clock", "take_backs", "origin", "series", "daily")


def json_lines(recording: Recording, notes: Notes = NO_NOTES) -> Iterator[str]:
    """The game as it stands, without what was taken back. A LAN game's proofs stay behind."""
    for number, step in enumerate(recording.history.steps):
        line = event_line(number, step) if number else _set_up(recording)
        if number in recording.timed_out:
            line["timed_out"] = True
        if number in recording.last_throws:
            line["resigning"] = True
        if number in notes:
            line["note"] = notes[number]
        if number == recording.history.count:
            line |= _ending(recording)
        yield json.dumps(line)


def _set_up(recording: Recording) -> Record:
    header, names = recording.header, recording.header.setup.names
    line = {
        "format": FORMAT_VERSION,
        "rules_version": recording.records[0]["rules_version"],
        "id": header.id,
        "started": header.started,
        "manual_dice": header.dice == "manual",
        "seed": header.seed,
        "practice": recording.result.practice,
        **pack_setup(header.setup),
        "hand_overs": [
            {"after": after, "player": names[seat], "level": level}
            for after, seat, _, level in recording.hand_overs
        ],
    }
    line |= {key: value for key, value in pack_header(header).items() if key in _IF_ANY}
    if any(change.kind != "hand_over" for change in recording.seat_changes):
        line["seat_changes"] = [
            {"after": after, "player": names[seat], "kind": kind, "level": level}
            for after, seat, kind, level in recording.seat_changes
        ]
    if pending := sorted(recording.resigning.keys() - recording.resigned):
        line["resigning"] = [
            {"after": recording.resigning[seat], "player": names[seat]} for seat in pending
        ]
    return line


def _ending(recording: Recording) -> Record:
    if recording.outcome is None:
        return {}
    line = recording.result.winner_line()
    return line | ({"score": recording.score} if recording.header.series else {})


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
