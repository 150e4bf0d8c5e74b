"""A recorded game in prose."""

import time
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from engine import History, Refusal, Setup
from engine.board import FIRST_TILE
from engine.errors import quote
from fool_tui.storage.notes import NO_NOTES, Notes
from fool_tui.storage.recording import Recording
from fool_tui.words.narrator import narrate
from fool_tui.words.phrases import counted, scores
from fool_tui.words.prompts import pawn_status


def text_lines(recording: Recording, notes: Notes = NO_NOTES) -> Iterator[str]:
    """The whole story, a paragraph to a turn."""
    yield from introduction(recording)
    for number in range(recording.history.count + 1):
        yield from event_story(recording, number, notes)
    yield ""
    yield last_words(recording)
    yield tiles_line(recording, recording.history.count)


def introduction(recording: Recording) -> list[str]:
    setup = recording.header.setup
    date = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(recording.header.started))
    rules = ", ".join(f"{name}={value}" for name, value in setup.rules.as_mapping().items())
    return [
        f"Fool's Journey, begun {date}.",
        players_line(setup),
        f"Board: {setup.board.name}. House rules: {rules}.",
        *_circumstances(recording),
    ]


def players_line(setup: Setup) -> str:
    players = []
    for player in setup.players:
        notes = [player.pawn]
        notes += [f"{player.bot} bot"] if player.bot else []
        notes += [f"from tile {player.start}"] if player.start > FIRST_TILE else []
        players.append(f"{player.name} ({', '.join(notes)})")
    return f"Players: {', '.join(players)}."


def _circumstances(recording: Recording) -> Iterator[str]:
    header = recording.header
    if header.daily:
        yield f"This is daily journey {header.daily.number}."
    if header.clock:
        yield f"The clock gives {counted(header.clock, 'second')} for each answer."
    if series := header.series:
        before = ((name, series.score.get(name, 0)) for name in header.setup.names)
        yield f"Game {series.number} of a series, which stood at {score_line(before)}."
    if origin := header.origin:
        yield f"A branch of game {origin.id[:8]}, which it follows up to event {origin.event}."


def event_story(
    recording: Recording, number: int, notes: Notes = NO_NOTES, remarks: Sequence[str] = ()
) -> Iterator[str]:
    """What an event brought, with a blank line before each turn, then any hand-over after it."""
    names = recording.header.setup.names
    # These go ahead of the next turn's heading, so that they stay with their own turn.
    comments = [*remarks, f"Note: {notes[number]}"] if number in notes else remarks
    if number in recording.timed_out:
        yield _timeout_words(recording, number)
    for line in narrate(recording.history.steps[number]):
        if line.tone == "turn":
            yield from (*comments, "")
            comments = []
        yield line.text(names)
    yield from comments
    changes = (change for change in recording.seat_changes if change.after == number)
    yield from (change.words(names) for change in changes)


def find_turn(history: History, typed: str) -> int:
    """The event with which the turn of this number begins. Raises Refusal."""
    last = history.state.turn_number
    if not typed.strip().isdecimal() or not 1 <= int(typed) <= last:
        raise Refusal(f"there is no turn {quote(typed)}; type 1 to {last}")
    return bisect_left(history.steps, int(typed), key=lambda step: step.state.turn_number)


def asides(recording: Recording) -> list[tuple[int, str]]:
    """What the events don't tell, each sentence with the event that it follows."""
    header, outcome, last = recording.header, recording.outcome, recording.history.count
    names = header.setup.names
    said = [(0, sentence) for sentence in _circumstances(recording)]
    said += [(number, _timeout_words(recording, number)) for number in recording.timed_out]
    said += [(change.after, change.words(names)) for change in recording.seat_changes]
    if header.origin and 0 < header.origin.event <= last:
        said.append((header.origin.event, "Here this branch leaves the game that it came from."))
    if outcome and not recording.result.credited:
        said.append((last, f"{recording.result.headline}."))
    if outcome and header.series:
        said.append((last, _new_score(recording)))
    return sorted(said, key=lambda aside: aside[0])


def _timeout_words(recording: Recording, number: int) -> str:
    seat = recording.history.steps[number].happenings[0].seat
    return f"Time ran out, so a bot answered for {recording.header.setup.names[seat]}."


def score_words(recording: Recording) -> str:
    return score_line(recording.score.items())


def score_line(score: Iterable[tuple[str, int]]) -> str:
    """The score of a series, leader first: "Ann 2, Bob 1"."""
    return ", ".join(scores(dict(sorted(score, key=lambda one: -one[1]))).values())


def _new_score(recording: Recording) -> str:
    return f"The series stands at {score_words(recording)}."


def tiles_line(recording: Recording, number: int) -> str:
    state = recording.history.steps[number].state
    places = [
        ", ".join([f"{name} on {pawn.tile}", *pawn_status(pawn)])
        for name, pawn in zip(state.setup.names, state.pawns, strict=True)
    ]
    return f"Tiles: {'; '.join(places)}."


def last_words(recording: Recording) -> str:
    """How and when the game ended, and what that makes the score of its series."""
    result = recording.result
    words = f"{result.headline} in turn {result.turns}."
    if result.outcome and recording.header.series:
        return f"{words} {_new_score(recording)}"
    return words
