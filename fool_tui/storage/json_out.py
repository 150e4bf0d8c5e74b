"""A game as JSON Lines."""

import json
from collections.abc import Iterator

from engine import Choice, Throw
from fool_tui.storage.frames import FORMAT_VERSION, Record
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import pack_setup


def json_lines(recording: Recording) -> Iterator[str]:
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
    )
    for number, (event, state, _) in enumerate(recording.history.steps):
        answer: Record
        match event:
            case Throw(seat, faces):
                answer = {"faces": faces}
            case Choice(seat, option):
                answer = {"choice": option}
            case None:
                continue
        yield json.dumps({"event": number, "player": names[seat], **answer, "tiles": state.tiles})
