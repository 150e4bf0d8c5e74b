"""A recorded game in prose."""

import time
from collections.abc import Iterator, Sequence

from engine.board import FIRST_TILE
from fool_tui.storage.notes import NO_NOTES, Notes
from fool_tui.storage.recording import Recording
from fool_tui.words.narrator import narrate
from fool_tui.words.phrases import counted
from fool_tui.words.prompts import pawn_status


def text_lines(recording: Recording, notes: Notes = NO_NOTES) -> Iterator[str]:
    """The whole story, a paragraph to a turn."""
    yield from introduction(recording)
    for number in range(recording.history.count + 1):
        yield from event_story(recording, number, notes)
    yield ""
    yield ending(recording)
    yield tiles_line(recording, recording.history.count)


def introduction(recording: Recording) -> list[str]:
    setup = recording.header.setup
    date = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(recording.header.started))
    players = []
    for player in setup.players:
        notes = [player.pawn]
        notes += [f"{player.bot} bot"] if player.bot else []
        notes += [f"from tile {player.start}"] if player.start > FIRST_TILE else []
        players.append(f"{player.name} ({', '.join(notes)})")
    rules = ", ".join(f"{name}={value}" for name, value in setup.rules.as_mapping().items())
    return [
        f"Fool's Journey, begun {date}.",
        f"Players: {', '.join(players)}.",
        f"Board: {setup.board.name}. House rules: {rules}.",
    ]


def event_story(
    recording: Recording, number: int, notes: Notes = NO_NOTES, remarks: Sequence[str] = ()
) -> Iterator[str]:
    """What an event brought, with a blank line before each turn, then any hand-over after it."""
    names = recording.header.setup.names
    # These go ahead of the next turn's heading, so that they stay with their own turn.
    comments = [*remarks, f"Note: {notes[number]}"] if number in notes else remarks
    for line in narrate(recording.history.steps[number]):
        if line.tone == "turn":
            yield from (*comments, "")
            comments = []
        yield line.text(names)
    yield from comments
    for after, seat, level in recording.hand_overs:
        if after == number:
            yield f"A {level} bot takes over from {names[seat]}."


def tiles_line(recording: Recording, number: int) -> str:
    state = recording.history.steps[number].state
    places = [
        ", ".join([f"{name} on {pawn.tile}", *pawn_status(pawn)])
        for name, pawn in zip(state.setup.names, state.pawns, strict=True)
    ]
    return f"Tiles: {'; '.join(places)}."


def ending(recording: Recording) -> str:
    history = recording.history
    events = counted(history.count, "event")
    if recording.winner is None:
        return f"Unfinished in turn {history.state.turn_number}, after {events}."
    return f"Won by {recording.winner} in turn {history.state.turn_number}, after {events}."
