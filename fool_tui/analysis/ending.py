"""What a player is told when a game is over. It needs the odds, so use a thread."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from engine import Choice
from fool_tui.analysis.choices import Decision, find_mistakes
from fool_tui.storage.recording import Recording
from fool_tui.words.phrases import counted
from fool_tui.words.spread import Drawn, spread_of

_PERSON = 0  # their seat in a daily journey


class Ending(NamedTuple):
    """Only a daily journey has `mistakes`, and two lines to `share` that give no move away."""

    cards: Sequence[Drawn] = ()
    mistakes: Sequence[Decision] = ()
    share: Sequence[str] = ()


def ending_of(recording: Recording, own_seats: Collection[int]) -> Ending:
    """The cards are the reader's, or for a shared keyboard or a watcher the winner's."""
    daily, result = recording.header.daily, recording.result
    is_own = len(own_seats) == 1
    seat = min(own_seats) if is_own else result.winning_seat
    cards = [] if seat is None else spread_of(recording.history, seat, is_reader=is_own)
    if not daily:
        return Ending(cards)
    mistakes = [one for one in find_mistakes(recording) if one.seat == _PERSON]
    events = recording.history.events
    choices = sum(isinstance(event, Choice) and event.seat == _PERSON for event in events)
    if result.outcome == "play":
        fate, streak = "won" if result.winning_seat == _PERSON else "lost", daily.streak
    else:
        fate, streak = "gave up", 0
    right = f"{choices - len(mistakes)} of {counted(choices, 'choice')} right."
    share = (
        f"Fool's Journey, daily {daily.number}: {fate} in turn {result.turns}.",
        f"{right} Streak: {counted(streak, 'day')}.",
    )
    return Ending(cards, mistakes, share)
