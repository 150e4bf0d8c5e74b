"""What a player is told when a game is over. It needs the odds, so use a thread."""

from engine import Choice
from fool_tui.analysis.choices import Decision, find_mistakes
from fool_tui.storage.recording import Recording
from fool_tui.words.phrases import counted

_PERSON = 0  # their seat in a daily journey


def daily_mistakes(recording: Recording) -> list[Decision]:
    return [one for one in find_mistakes(recording) if one.seat == _PERSON]


def share_lines(recording: Recording) -> list[str]:
    """Two lines about a daily journey that give no move away. Any other game has none."""
    daily, result = recording.header.daily, recording.result
    if not daily:
        return []
    events = recording.history.events
    choices = sum(isinstance(event, Choice) and event.seat == _PERSON for event in events)
    sound = choices - len(daily_mistakes(recording))
    if result.outcome == "play":
        fate, streak = "won" if result.winning_seat == _PERSON else "lost", daily.streak
    else:
        fate, streak = "gave up", 0
    return [
        f"Fool's Journey, daily {daily.number}: {fate} in turn {result.turns}.",
        f"{sound} of {counted(choices, 'choice')} right. Streak: {counted(streak, 'day')}.",
    ]
